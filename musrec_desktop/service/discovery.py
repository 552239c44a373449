"""The places that hold recommendations."""

from collections.abc import Sequence
from typing import NamedTuple

from musrec_desktop.arrays import id_array
from musrec_desktop.library.known_tags import Tag, TagBook
from musrec_desktop.library.tracks import Track
from musrec_desktop.service.advisor import INFERRED, Recommendation
from musrec_desktop.service.for_you import for_you
from musrec_desktop.service.places import Card, Listing, Place
from musrec_desktop.service.snapshot import Snapshot
from musrec_desktop.service.stations import travel
from musrec_desktop.service.wishes import Wishes
from musrec_desktop.text import counted

WAITING = "Still listening\nRecommendations appear in a moment."
_KNOWN_SHOWN, _INFERRED_SHOWN, _SIMILAR_SHOWN = 12, 6, 10
_WEAKEST_SHOWN = 18
_MIX_LENGTH = 30


class About(NamedTuple):
    """What the panel shows of one track."""

    track_id: int = 0
    tags: Sequence[Tag] = ()
    similar: Sequence[Recommendation] = ()
    no_tags: str = ""
    no_similar: str = ""


def about(snapshot: Snapshot, track: Track) -> About:
    no_similar = why_none(snapshot, (track.id,))
    no_tags = "Still listening." if no_similar == WAITING else "None yet."
    if not (advisor := snapshot.advisor()):
        return About(
            track.id, TagBook(snapshot.library).known(track)[:_KNOWN_SHOWN], (), no_tags, no_similar
        )
    tags = advisor.tags(track, _INFERRED_SHOWN)
    known = [tag for tag in tags if tag.source != INFERRED][:_KNOWN_SHOWN]
    inferred = [tag for tag in tags if tag.source == INFERRED and tag.weight >= _WEAKEST_SHOWN]
    similar = advisor.similar([track.id], Wishes(length=_SIMILAR_SHOWN))
    return About(track.id, known + inferred, similar, no_tags, no_similar)


def similar(snapshot: Snapshot, place: Place) -> Listing:
    advisor = snapshot.advisor()
    found = advisor.similar(place.ids, place.wishes) if advisor else []
    return _listing(f"More like {place.name}", found, why_none(snapshot, place.ids))


def journey(snapshot: Snapshot, place: Place) -> Listing:
    advisor = snapshot.advisor()
    found = travel(advisor, place.ids[0], place.ids[1], place.wishes.length) if advisor else []
    return _listing(place.name, found, why_none(snapshot, place.ids))


def mixes(snapshot: Snapshot, _: Place) -> Listing:
    cards = []
    if advisor := snapshot.advisor():
        for name, picks in for_you(advisor, _MIX_LENGTH):
            ids = advisor.fit.ids[[pick.row for pick in picks]].tolist()
            cards.append(Card(Place("mix", name), name, counted(len(ids), "track"), ids))
    empty = "Play some music first\nMixes for your tastes appear here as you play, love and skip."
    return Listing(
        "For you",
        cards=cards,
        subtitle="From what you play, love and skip",
        empty=empty,
        recommended=True,
    )


def mix(snapshot: Snapshot, place: Place) -> Listing:
    found = []
    if advisor := snapshot.advisor():
        for named in for_you(advisor, _MIX_LENGTH, only=place.name):
            found += named.explained(advisor)
    return _listing(place.name, found, "This mix has given way to another\nSee For you.")


def why_none(snapshot: Snapshot, seed_ids: tuple[int, ...]) -> str:
    """What to say in place of recommendations."""
    seeds, fit = snapshot.catalogue.select(seed_ids[:100]), snapshot.fit
    if seeds and all(seed.status == "failed" for seed in seeds):
        return f"This file could not be read\n{seeds[0].problem}."
    if (
        fit is None
        or "pending" in {seed.status for seed in seeds}
        or fit.revision < (snapshot.revision or 0)
    ):
        return WAITING
    return "Nothing like it yet\nAdd more music, and recommendations will follow."


def _listing(title: str, found: list[Recommendation], empty: str) -> Listing:
    return Listing(
        title,
        id_array(entry.track.id for entry in found),
        empty=empty,
        note_title="Why",
        note=lambda at: found[at].why,
        recommended=True,
    )

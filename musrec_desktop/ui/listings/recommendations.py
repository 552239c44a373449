"""The pages that list recommendations, and what the panel shows of one track."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from musrec_desktop.arrays import id_array
from musrec_desktop.service.for_you import for_you
from musrec_desktop.service.radio import Station, plan_journey
from musrec_desktop.service.recommender import INFERRED, Recommendation, RecommendOptions
from musrec_desktop.service.records import Tag, Track
from musrec_desktop.service.snapshot import Snapshot
from musrec_desktop.ui.listings.cards import collage, list_card
from musrec_desktop.ui.listings.listing import Banner, Listing
from musrec_desktop.ui.routes import Page, Route

WAITING = "Still analysing\nRecommendations appear in a moment."
_KNOWN_SHOWN, _INFERRED_SHOWN, _SIMILAR_SHOWN = 12, 6, 10
_WEAKEST_SHOWN = 18
_MIX_LENGTH = 30


class TrackDetails(NamedTuple):
    """What the panel shows of one track."""

    track_id: int = 0
    tags: Sequence[Tag] = ()
    similar: Sequence[Recommendation] = ()
    no_tags: str = ""
    no_similar: str = ""


def track_details(snapshot: Snapshot, track: Track) -> TrackDetails:
    no_similar = why_none(snapshot, (track.id,))
    no_tags = "Still analysing." if no_similar == WAITING else "None yet."
    if not (recommender := snapshot.recommender()):
        return TrackDetails(
            track.id,
            snapshot.known_tags(track)[:_KNOWN_SHOWN],
            (),
            no_tags,
            no_similar,
        )
    tags = recommender.tags(track, _INFERRED_SHOWN)
    known = [tag for tag in tags if tag.source != INFERRED][:_KNOWN_SHOWN]
    inferred = [tag for tag in tags if tag.source == INFERRED and tag.weight >= _WEAKEST_SHOWN]
    similar = recommender.similar([track.id], RecommendOptions(length=_SIMILAR_SHOWN))
    return TrackDetails(track.id, known + inferred, similar, no_tags, no_similar)


def similar(snapshot: Snapshot, route: Route) -> Listing:
    recommender = snapshot.recommender()
    found = recommender.similar(route.ids, route.options) if recommender else []
    listing = _listing(f"More like {route.name}", found, why_none(snapshot, route.ids))
    return replace(listing, station=Station(route.name, route.ids, options=route.options))


def journey(snapshot: Snapshot, route: Route) -> Listing:
    recommender = snapshot.recommender()
    found = (
        plan_journey(recommender, route.ids[0], route.ids[1], route.options.length)
        if recommender
        else []
    )
    return _listing(route.name, found, why_none(snapshot, route.ids))


def mixes(snapshot: Snapshot, _: Route) -> Listing:
    cards = []
    if recommender := snapshot.recommender():
        for name, picks in for_you(recommender, _MIX_LENGTH):
            ids = recommender.model.ids[[pick.row for pick in picks]].tolist()
            cards.append(list_card(snapshot.catalogue, Route(Page.MIX, name), name, ids, "sparkle"))
    empty = "Play some music first\nMixes for your tastes appear here as you play, love and skip."
    return Listing(
        "For you",
        cards=cards,
        subtitle="From what you play, love and skip",
        empty=empty,
        recommended=True,
    )


def mix(snapshot: Snapshot, route: Route) -> Listing:
    found = []
    if recommender := snapshot.recommender():
        for named in for_you(recommender, _MIX_LENGTH, only=route.name):
            found += named.explained(recommender)
    listing = _listing(route.name, found, "This mix has given way to another\nSee For you.")
    artwork = collage(snapshot.catalogue, listing.ids.tolist(), "sparkle", route.name)
    return replace(listing, banner=Banner("Mix", artwork))


def why_none(snapshot: Snapshot, seed_ids: tuple[int, ...]) -> str:
    """What to say in place of recommendations."""
    seeds, model = snapshot.catalogue.select(seed_ids[:100]), snapshot.model
    if seeds and all(seed.status == "failed" for seed in seeds):
        return f"This file could not be read\n{seeds[0].problem}."
    if model is None or snapshot.catalogue.texts["status"].equal_to("pending").any():
        return WAITING
    is_behind = model.revision < (snapshot.revision or 0)
    if is_behind and not model.placed[model.rows_of(seed_ids)].any():
        return WAITING
    return "Nothing like it yet\nAdd more music, and recommendations will follow."


def _listing(title: str, found: list[Recommendation], empty: str) -> Listing:
    return Listing(
        title,
        id_array(entry.track.id for entry in found),
        empty=empty,
        note_title="Why",
        note=lambda at: found[at].why,
        shows_covers=True,
        recommended=True,
    )

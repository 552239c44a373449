"""What the side panel and the now-playing page say about one track."""

from collections.abc import Sequence
from typing import NamedTuple

from musrec_desktop.core.snapshot import Snapshot
from musrec_desktop.library.fields import Track
from musrec_desktop.mixes.recommender import INFERRED, Recommendation, RecommendOptions
from musrec_desktop.tags.merging import Tag
from musrec_desktop.ui.listings.recommendations import WAITING, why_none

KIND_TITLES = {
    "genre": "Genre",
    "mood": "Mood",
    "instrument": "Sound",
    "voice": "Voice",
    "era": "Era",
    "other": "Other",
}
_KNOWN_TAGS_SHOWN = 12
_INFERRED_TAGS_SHOWN = 9
_SIMILAR_SHOWN = 10
_MIN_PERCENT = 30


class TrackDetails(NamedTuple):
    track_id: int = 0
    tags: Sequence[Tag] = ()
    similar: Sequence[Recommendation] = ()
    no_tags: str = ""
    no_similar: str = ""


def track_details(snapshot: Snapshot, track: Track) -> TrackDetails:
    no_similar, recommender = why_none(snapshot, (track.id,)), snapshot.recommender()
    no_tags = "Still analysing." if no_similar == WAITING else "None yet."
    options = RecommendOptions(length=_SIMILAR_SHOWN)
    similar = recommender.similar([track.id], options) if recommender else []
    return TrackDetails(track.id, track_tags(snapshot, track), similar, no_tags, no_similar)


def track_tags(snapshot: Snapshot, track: Track) -> list[Tag]:
    """The strongest known tags, and then inferred ones."""
    if not (recommender := snapshot.recommender()):
        return snapshot.known_tags(track)[:_KNOWN_TAGS_SHOWN]
    tags = recommender.tags(track, _INFERRED_TAGS_SHOWN)
    known = [tag for tag in tags if tag.source != INFERRED][:_KNOWN_TAGS_SHOWN]
    return known + [tag for tag in tags if tag.source == INFERRED and tag.weight >= _MIN_PERCENT]


def album_and_year(track: Track) -> str:
    return " · ".join(filter(None, [track.album, str(track.year or "")]))


def measures(track: Track) -> str:
    """The track's known measures, as in "124 BPM · Energy 80 · Valence 35 · Vocals 92"."""
    parts = [f"{track.bpm:.0f} BPM"] if track.bpm else []
    for name, value in (
        ("Energy", track.energy),
        ("Valence", track.valence),
        ("Vocals", track.vocals),
    ):
        if value is not None:
            parts.append(f"{name}\u00a0{value:.0f}")
    return " · ".join(parts)

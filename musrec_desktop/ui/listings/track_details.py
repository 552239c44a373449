"""What the side panel and the now-playing page say about one track."""

from collections.abc import Sequence
from typing import NamedTuple

from musrec_desktop.core.snapshot import Snapshot
from musrec_desktop.library.fields import Track
from musrec_desktop.mixes.recommender import GUESSED_SOURCES, Recommendation, RecommendOptions
from musrec_desktop.tags.guide import GUIDE
from musrec_desktop.tags.guide_matching import Namesake, match_track, namesake_of, stored_namesakes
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

# For each measure: a word for values up to the first bound, and one for those from the second.
_MEASURE_WORDS = {
    "energy": ("calm", 35, 65, "lively"),
    "valence": ("sombre", 30, 70, "cheerful"),
    "bpm": ("slow", 80, 150, "fast"),
    "vocals": ("instrumental", 20, 80, "sung"),
}


class TrackDetails(NamedTuple):
    track_id: int = 0
    tags: Sequence[Tag] = ()
    similar: Sequence[Recommendation] = ()
    no_tags: str = ""
    no_similar: str = ""
    guide_entry: str = ""  # the name of the guide's artist whose tags are shown, or were refused
    namesake: Namesake | None = None  # the owner's refusal


def track_details(snapshot: Snapshot, track: Track) -> TrackDetails:
    no_similar, recommender = why_none(snapshot, (track.id,)), snapshot.recommender()
    no_tags = "Still analysing." if no_similar == WAITING else "None yet."
    options = RecommendOptions(length=_SIMILAR_SHOWN)
    similar = recommender.similar([track.id], options) if recommender else []
    tags, match = track_tags(snapshot, track), match_track(track)
    namesake = namesake_of(track, match, stored_namesakes(snapshot.library))
    is_in_use = match.artists and any(tag.source == GUIDE for tag in tags)
    entry = match.artists[0].name if is_in_use or namesake else ""
    return TrackDetails(track.id, tags, similar, no_tags, no_similar, entry, namesake)


def track_tags(snapshot: Snapshot, track: Track) -> list[Tag]:
    """The strongest known tags, and then the likely ones from the guide and the sound."""
    if not (recommender := snapshot.recommender()):
        return snapshot.known_tags(track)[:_KNOWN_TAGS_SHOWN]
    tags = recommender.tags(track, _INFERRED_TAGS_SHOWN)
    known = [tag for tag in tags if tag.source not in GUESSED_SOURCES][:_KNOWN_TAGS_SHOWN]
    return known + [
        tag for tag in tags if tag.source in GUESSED_SOURCES and tag.weight >= _MIN_PERCENT
    ]


def album_and_year(track: Track) -> str:
    return " · ".join(filter(None, [track.album, str(track.year or "")]))


def measures_in_words(track: Track) -> str:
    """The track's clear measures, as in "Calm · Cheerful · Sung". A middling one has no word."""
    words = [
        low if value <= low_until else high
        for name, (low, low_until, high_from, high) in _MEASURE_WORDS.items()
        if (value := getattr(track, name)) is not None and not low_until < value < high_from
    ]
    # Such a tempo is most often double or half the true one.
    contradicted = {"calm": "fast", "lively": "slow"}.get(words[0]) if words else None
    words = [word for word in words if word != contradicted]
    return " · ".join(map(str.capitalize, words)) or ("Moderate" if measures(track) else "")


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

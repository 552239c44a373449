"""Why each track is in a described mix, and where the mix falls short."""

from collections.abc import Iterator, Sequence

import numpy as np

from musrec_desktop.arrays import Floats, Ints
from musrec_desktop.library.fields import Track
from musrec_desktop.library.tracks import tracks_by_id
from musrec_desktop.mixes.describe.criteria import Criterion, Description, Kind
from musrec_desktop.mixes.recommender import Recommendation, Recommender, RecommendOptions
from musrec_desktop.mixes.sampling import MARGIN
from musrec_desktop.text import counted, span

_NAMED_COST, _SHORT = 1.2, 0.97


def explained(
    recommender: Recommender,
    description: Description,
    rows: Ints,
    totals: Floats,
    each: dict[str, Floats],
) -> list[Recommendation]:
    place = {track_id: at for at, track_id in enumerate(recommender.model.ids[rows].tolist())}
    found = []
    for track in tracks_by_id(recommender.library, place):
        at = place[track.id]
        costs = {label: float(cost[rows[at]]) for label, cost in each.items()}
        why = _why(track, description.criteria, costs)
        found.append(Recommendation(track, float(np.exp(-totals[at])), why))
    return found


def _why(track: Track, criteria: Sequence[Criterion], costs: dict[str, float]) -> str:
    """What the track has of that which was asked for."""
    parts = []
    for one in criteria:
        if one.kind is Kind.YEARS and not one.is_negated:
            parts.append(str(track.year or one.name))
        elif one.kind is Kind.TEMPO and track.bpm:
            parts.append(f"{track.bpm:.0f} BPM")
        elif one.kind is Kind.ARTIST:
            parts += [one.name] if track.id in one.track_ids else []
        elif one.is_about_tracks and not one.is_negated:
            fits = costs[one.label] <= _NAMED_COST * one.strength * (3 if one.track_ids else 1)
            parts += [one.name] if fits else []
    return ", ".join(dict.fromkeys(parts)) or "comes close"


def shortfalls(
    tracks: list[Recommendation], costs: Floats, options: RecommendOptions
) -> Iterator[str]:
    seconds = sum(entry.track.duration for entry in tracks)
    is_short = (
        seconds < _SHORT * 60 * options.minutes if options.minutes else len(tracks) < options.length
    )
    if is_short and tracks:
        yield f"It has only {counted(len(tracks), 'track')} ({span(seconds)}), since no more fit."
    elif is_short:
        yield "No track that fits is as short as that."
    if misfits := int(np.count_nonzero(costs > MARGIN)):
        yield f"To fill the length, it has {counted(misfits, 'track')} of a looser fit."

"""A described mix, why each track is in it, and where it falls short."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from musrec_desktop.arrays import Floats, Ints, id_array
from musrec_desktop.library.fields import Track
from musrec_desktop.library.search.catalogue import Catalogue
from musrec_desktop.mixes.describe.criteria import Criterion, Kind
from musrec_desktop.mixes.recommender import Recommendation, RecommendOptions
from musrec_desktop.text import counted, span

MARGIN = 2.0  # a track that costs this much more than the best ones does not fit
_MOST_COST_NAMED = 2.0  # a criterion is given as a reason up to this cost
_LEAST_SHARE_OF_LENGTH = 0.97
_FEW_TRACKS = 8


@dataclass(frozen=True)
class DescribedMix:
    ids: Ints = field(default_factory=id_array)
    notes: list[str] = field(default_factory=list)  # where it falls short
    criteria: Sequence[Criterion] = ()
    # These go by position in `ids`.
    total_costs: Floats = field(default_factory=lambda: np.zeros(0, np.float32))
    costs_by_label: dict[str, Floats] = field(default_factory=dict)

    def explained(self, catalogue: Catalogue) -> list[Recommendation]:
        fits = np.exp(-self.total_costs.clip(min=0)).tolist()
        place = {track_id: at for at, track_id in enumerate(self.ids.tolist())}
        return [
            Recommendation(track, fits[place[track.id]], self.why(place[track.id], track))
            for track in catalogue.select(place)
        ]

    def why(self, at: int, track: Track) -> str:
        """What the track at this position has of that which was asked for."""
        parts = []
        for one in self.criteria:
            if one.is_negated:
                continue
            if one.kind is Kind.YEARS:
                parts.append(str(track.year or one.name))
            elif one.kind is Kind.TEMPO and track.bpm:
                parts.append(f"{track.bpm:.0f} BPM")
            elif one.kind is Kind.ARTIST:
                parts += [one.name] if track.id in one.track_ids else []
            elif self.costs_by_label[one.label][at] <= _MOST_COST_NAMED * one.strength:
                parts.append(one.name)
        return ", ".join(dict.fromkeys(parts)) or "comes close"


def shortfalls(durations: Floats, costs: Floats, options: RecommendOptions) -> Iterator[str]:
    seconds, count = float(durations.sum()), len(durations)
    wanted_seconds = _LEAST_SHARE_OF_LENGTH * 60 * options.minutes
    is_short = seconds < wanted_seconds if options.minutes else count < options.length
    if is_short and count:
        yield f"It has only {counted(count, 'track')} ({span(seconds)}), since no more fit."
    elif is_short:
        yield "No track that fits is as short as that."
    elif 0 < count < _FEW_TRACKS and not (options.minutes or options.length):
        yield f"Only {counted(count, 'track')} {'fits' if count == 1 else 'fit'}."
    if misfits := int(np.count_nonzero(costs > MARGIN)):
        yield f"To fill the length, it has {counted(misfits, 'track')} of a looser fit."

"""Recognising another version of a song by its name, and another encoding by its sound."""

from collections import defaultdict

import numpy as np

from musrec_desktop.arrays import Flags, Ints, id_array
from musrec_desktop.audio.encodings import SECONDS_APART, are_encodings
from musrec_desktop.recommend.features import Traits
from musrec_desktop.recommend.model import Model

_NAMED_SLACK = 0.3  # two tracks with proper names that differ must be closer still
# Under one generic title, tracks are one piece only if they are this close in length and sound.
_GENERIC_LENGTH_RATIO = 0.96
_GENERIC_COSINE = 0.85
# Under one ordinary title, they are two pieces only if they are this far apart in both.
_OTHER_LENGTH_RATIO = 0.8
_OTHER_COSINE = 0.7


class DuplicateDetector:
    """A growing set of tracks, which tells whether another is a copy or version of one."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._by_name: dict[int, list[int]] = defaultdict(list)
        self._rows, self._durations = id_array(), np.empty(0, np.float32)

    def add(self, rows: Ints) -> None:
        for row, name in zip(rows.tolist(), self._names(rows).tolist(), strict=True):
            self._by_name[name].append(row)
        self._rows = np.concatenate([self._rows, rows])
        self._durations = np.concatenate([self._durations, self._model.trait("duration")[rows]])

    def includes(self, row: int) -> bool:
        song, duration, analysed = (
            self._model.trait(name)[row] for name in ("song", "duration", "analysed")
        )
        namesakes = self._by_name.get(int(self._names(row)))
        if namesakes and _are_one_piece(self._model.traits[[row, *namesakes]]).any():
            return True
        as_long = self._rows[np.abs(self._durations - duration) < SECONDS_APART]
        if not analysed or not len(as_long):
            return False
        traits = self._model.traits[np.concatenate([[row], as_long])]
        slack = np.where((traits["song"][1:] > 0) & (song > 0), _NAMED_SLACK, 1)
        return bool(are_encodings(traits["sound"], traits["texture"], slack).any())

    def _names(self, rows: Ints | int) -> Ints:
        generic = self._model.trait("generic_name")[rows]
        return np.where(generic, generic, self._model.trait("song")[rows])


def _are_one_piece(traits: Traits) -> Flags:
    """For each track after the first, all with one name, whether it is a version of the first."""
    first, others = traits[0], traits[1:]
    lengths = np.sort(np.broadcast_arrays(others["duration"], first["duration"]), axis=0)
    ratios = lengths[0] / np.maximum(lengths[1], 1e-3)
    cosines = others["sound"].astype(np.float32) @ first["sound"].astype(np.float32)
    cosines[~(others["analysed"] & first["analysed"])] = 1
    if first["generic_name"]:
        alike = (ratios >= _GENERIC_LENGTH_RATIO) & (cosines >= _GENERIC_COSINE)
    else:
        alike = (ratios >= _OTHER_LENGTH_RATIO) | (cosines >= _OTHER_COSINE) | (lengths[0] == 0)
        alike |= others["is_version"] | first["is_version"]
    both_credited = (others["composer"] != 0) & (first["composer"] != 0)
    one_piece: Flags = alike & ~(both_credited & (others["composer"] & first["composer"] == 0))
    return one_piece

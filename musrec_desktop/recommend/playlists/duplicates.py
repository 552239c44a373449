"""Recognising another version of a song by its name, and another encoding by its sound."""

import numpy as np

from musrec_desktop.arrays import Flags, Floats, Ints, id_array
from musrec_desktop.recommend.model import Model

SECONDS_APART = 2.0
# Encodings of one song differ by up to these: in log band levels, and in 1 - cosine of the sound.
_TEXTURE_APART, _SOUND_APART = 0.13, 0.025
_NAMED_SLACK = 0.3  # two tracks with proper names that differ must be closer still


class DuplicateDetector:
    """A growing set of tracks, which includes their copies."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._songs: set[int] = set()
        self._rows, self._durations = id_array(), np.empty(0, np.float32)

    def add(self, rows: Ints) -> None:
        self._songs.update(self._model.trait("song")[rows].tolist())
        self._rows = np.concatenate([self._rows, rows])
        self._durations = np.concatenate([self._durations, self._model.trait("duration")[rows]])

    def includes(self, row: int) -> bool:
        song, duration, analysed = (
            self._model.trait(name)[row] for name in ("song", "duration", "analysed")
        )
        if song in self._songs:
            return True
        as_long = self._rows[np.abs(self._durations - duration) < SECONDS_APART]
        if not analysed or not len(as_long):
            return False
        traits = self._model.traits[np.concatenate([[row], as_long])]
        slack = np.where((traits["song"][1:] > 0) & (song > 0), _NAMED_SLACK, 1)
        return bool(are_encodings(traits["sound"], traits["texture"], slack).any())


def are_encodings(sounds: Floats, textures: Floats, slack: Floats | float = 1.0) -> Flags:
    """For each row after the first, whether it sounds like another encoding of the first."""
    sounds = sounds.astype(np.float32)
    alike: Flags = 1 - sounds[1:] @ sounds[0] < slack * _SOUND_APART
    return alike & (texture_distances(textures) < slack * _TEXTURE_APART) if alike.any() else alike


def texture_distances(textures: Floats) -> Floats:
    """From the first row to each later one, whatever their loudness."""
    distances: Floats = np.std(textures[1:] - textures[0], 1, np.float32)
    return distances

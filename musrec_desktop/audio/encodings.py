"""Recognising another encoding of the same recording by its sound."""

import numpy as np

from musrec_desktop.arrays import Flags, Floats

SECONDS_APART = 2.0
# Encodings of one song differ by up to these: in log band levels, and in 1 - cosine of the sound.
_TEXTURE_APART = 0.13
SOUND_APART = 0.025
# With the same names and length, a rough likeness is enough.
_ROUGH_TEXTURE_APART = 0.2
_ROUGH_COSINE = 0.9


def encoding_distances(cosines: Floats, texture_distances: Floats) -> Floats:
    """How far apart pairs of tracks sound, on a scale on which two encodings are under 1."""
    return np.asarray(np.maximum((1 - cosines) / SOUND_APART, texture_distances / _TEXTURE_APART))


def are_roughly_alike(cosines: Floats, texture_distances: Floats) -> Flags:
    """For pairs of tracks with the same names and length. A cosine of 0 is unknown."""
    sounds_alike = (cosines > _ROUGH_COSINE) | (cosines == 0)
    return np.asarray(sounds_alike & (texture_distances < _ROUGH_TEXTURE_APART))


def are_encodings(sounds: Floats, textures: Floats, slack: Floats | float = 1.0) -> Flags:
    """For each row after the first, whether it sounds like another encoding of the first."""
    sounds = sounds.astype(np.float32)
    alike: Flags = 1 - sounds[1:] @ sounds[0] < slack * SOUND_APART
    return alike & (texture_distances(textures) < slack * _TEXTURE_APART) if alike.any() else alike


def texture_distances(textures: Floats) -> Floats:
    """From the first row to each later one, whatever their loudness."""
    distances: Floats = np.std(textures[1:] - textures[0], 1, np.float32)
    return distances

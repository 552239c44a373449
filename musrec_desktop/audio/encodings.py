"""Recognising another encoding of the same recording by its sound."""

import numpy as np

from musrec_desktop.arrays import Flags, Floats

SECONDS_APART = 2.0
# Encodings of one song differ by up to these: in log band levels, and in 1 - cosine of the sound.
_TEXTURE_APART, _SOUND_APART = 0.13, 0.025


def are_encodings(sounds: Floats, textures: Floats, slack: Floats | float = 1.0) -> Flags:
    """For each row after the first, whether it sounds like another encoding of the first."""
    sounds = sounds.astype(np.float32)
    alike: Flags = 1 - sounds[1:] @ sounds[0] < slack * _SOUND_APART
    return alike & (texture_distances(textures) < slack * _TEXTURE_APART) if alike.any() else alike


def texture_distances(textures: Floats) -> Floats:
    """From the first row to each later one, whatever their loudness."""
    distances: Floats = np.std(textures[1:] - textures[0], 1, np.float32)
    return distances

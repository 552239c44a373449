"""What a method is given, and what it gives back."""

from dataclasses import dataclass

from scipy.sparse import csr_array

from musrec_desktop.arrays import Floats


@dataclass(frozen=True)
class Evidence:
    """One row a track. A track that has not been heard has zeros for its sound."""

    mfs: Floats
    tags: csr_array  # (tracks, vocabulary), known weights from 0 to 1


@dataclass(frozen=True)
class Space:
    """Where a method puts the tracks."""

    vectors: Floats | csr_array  # two tracks' similarity is the dot product of their rows
    inferred: csr_array  # (tracks, vocabulary), strengths from 0 to 1

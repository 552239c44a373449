"""Turning the library's rows into the arrays that recommenders are fitted on."""

from array import array
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from musrec_desktop.jobs.traits import traits_of
from musrec_desktop.library.analyses import read_vectors
from musrec_desktop.library.database import Library
from musrec_desktop.library.known_tags import FULL_WEIGHT, TagBook
from musrec_desktop.library.tracks import Track
from musrec_desktop.recommend.evidence import Evidence
from musrec_desktop.sound.recipe import ANALYSIS_VERSION, VECTOR_SIZES


def gather(
    library: Library, tracks: Sequence[Track], vocabulary: dict[str, str]
) -> tuple[Evidence, NDArray[np.void]]:
    """Evidence and traits for tracks in order of id. Tags that are new join `vocabulary`."""
    ids = np.array([track.id for track in tracks], np.int64)
    mfs = read_vectors(library, "mfs", ANALYSIS_VERSION, ids, size=VECTOR_SIZES["mfs"])
    known = _tag_matrix(TagBook(library), tracks, vocabulary)
    return Evidence(mfs, known), traits_of(tracks, mfs, known, list(vocabulary))


def _tag_matrix(book: TagBook, tracks: Sequence[Track], vocabulary: dict[str, str]) -> csr_array:
    column_of = {key: column for column, key in enumerate(vocabulary)}
    weights, columns, ends = array("f"), array("i"), array("i", [0])
    for track in tracks:
        for tag in book.known(track):
            if tag.key not in column_of:
                column_of[tag.key] = len(vocabulary)
                vocabulary[tag.key] = tag.name
            columns.append(column_of[tag.key])
            weights.append(tag.weight / FULL_WEIGHT)
        ends.append(len(columns))
    parts = np.asarray(weights), np.asarray(columns), np.asarray(ends)
    return csr_array(parts, shape=(len(tracks), len(vocabulary)))

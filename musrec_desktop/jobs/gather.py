"""Turning the library's rows into the arrays that recommenders are fitted on."""

import hashlib
from array import array
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from musrec_desktop.library.analyses import read_vectors
from musrec_desktop.library.database import Library
from musrec_desktop.library.known_tags import FULL_WEIGHT, TagBook
from musrec_desktop.library.subjects import is_somebody, main_artist
from musrec_desktop.library.tracks import Opinion, Track
from musrec_desktop.recommend.evidence import Evidence
from musrec_desktop.recommend.fit import TRAITS
from musrec_desktop.sound.recipe import ANALYSIS_VERSION, VECTOR_SIZES
from musrec_desktop.text import fold


def gather(
    library: Library, tracks: Sequence[Track], vocabulary: dict[str, str]
) -> tuple[Evidence, NDArray[np.void]]:
    """Evidence and traits for tracks in order of id. Tags that are new join `vocabulary`."""
    traits = np.zeros(len(tracks), TRAITS)
    traits["id"] = [track.id for track in tracks]
    mfs = read_vectors(library, "mfs", ANALYSIS_VERSION, traits["id"], size=VECTOR_SIZES["mfs"])
    traits["heard"] = mfs.any(axis=1)
    traits["artist"] = [_artist_code(track) for track in tracks]
    ready = np.array([track.status == "ready" for track in tracks], bool)
    traits["playable"] = [
        track.status in ("ready", "pending") and track.opinion != Opinion.BANNED for track in tracks
    ]
    traits["playable"] &= traits["heard"] | ~ready  # silence is nobody's neighbour
    return Evidence(mfs, _tag_matrix(TagBook(library), tracks, vocabulary)), traits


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


def _artist_code(track: Track) -> int:
    artist = main_artist(track)
    return _code(fold(artist)) if is_somebody(artist) else -track.id


def _code(text: str) -> int:
    return int.from_bytes(hashlib.blake2s(text.encode(), digest_size=7).digest())

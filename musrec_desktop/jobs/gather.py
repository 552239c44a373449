"""Turning the library's rows into the arrays that recommenders are fitted on."""

from array import array
from collections.abc import Sequence
from functools import cache

import numpy as np
import scipy

from musrec_desktop.arrays import Floats, Ints, Sparse
from musrec_desktop.bundled import RESOURCES
from musrec_desktop.jobs.traits import traits_of
from musrec_desktop.library.analyses import read_results, stored_versions
from musrec_desktop.library.database import Library
from musrec_desktop.library.history import feelings
from musrec_desktop.library.known_tags import FULL_WEIGHT, TagBook
from musrec_desktop.library.tracks import Track
from musrec_desktop.recommend.evidence import Evidence, Lore
from musrec_desktop.recommend.imputation import fill_in
from musrec_desktop.recommend.traits import Traits
from musrec_desktop.sound.filters import MFS_SCALE
from musrec_desktop.sound.recipe import ANALYSER_VERSIONS, SOUND_SIZE


@cache
def lore() -> Lore:
    with np.load(RESOURCES / "lore.npz") as stored:
        return Lore(
            stored["keys"].tolist(), stored["built_in"].tolist(), stored["factors"], stored["signs"]
        )


def built_in_vocabulary() -> dict[str, str]:
    return dict(zip(lore().keys, lore().built_in, strict=False))


def gather(
    library: Library, tracks: Sequence[Track], vocabulary: dict[str, str]
) -> tuple[Evidence, Traits]:
    """Evidence and traits for tracks in order of id. Tags that are new join `vocabulary`."""
    ids = np.array([track.id for track in tracks], np.int64)
    vectors = {"mfs": read_mfs(library, ids), **_network_vectors(library, ids)}
    book = TagBook(library)
    known = _tag_matrix(book, tracks, vocabulary)
    keys = list(vocabulary)
    traits = traits_of(tracks, vectors["mfs"], vectors["sound"], known, keys)
    for track_id, *feeling in feelings(library, ids.tolist()):
        traits[["skips", "last_played", "rating"]][ids.searchsorted(track_id)] = tuple(feeling)
    evidence = Evidence(
        **vectors,
        tags=known,
        verdicts=_verdict_matrix(book, tracks, keys),
        artists=traits["artist"],
        years=traits["year"],
        keys=keys,
        lore=lore(),
        hidden=np.array([key in book.hidden for key in keys]),
    )
    return evidence, traits


def read_mfs(library: Library, ids: Ints) -> Floats:
    return read_results(library, "mfs", ANALYSER_VERSIONS["mfs"], ids, MFS_SCALE.bands)


def _network_vectors(library: Library, ids: Ints) -> dict[str, Floats]:
    """An earlier network's results stand in for those that are still to come."""
    ends = np.cumsum([SOUND_SIZE, lore().factors.shape[1], len(lore().built_in)])
    current = ANALYSER_VERSIONS["network"]
    results = read_results(library, "network", current, ids, ends[-1])
    if not results.any(axis=1).all():
        for version in stored_versions(library, "network"):
            if version != current:
                fill_in(results, read_results(library, "network", version, ids, SOUND_SIZE))
    sound, factors, built_in = np.split(results, ends[:-1], axis=1)
    return {"sound": sound, "factors": factors, "built_in": built_in.clip(0, 1)}


def _tag_matrix(book: TagBook, tracks: Sequence[Track], vocabulary: dict[str, str]) -> Sparse:
    column_of = {key: column for column, key in enumerate(vocabulary)}
    weights, columns, ends = array("f"), array("i"), array("i", [0])
    for track in tracks:
        tags = book.known(track)
        for tag in [tag for tag in tags if tag.key not in column_of]:
            column_of[tag.key], vocabulary[tag.key] = len(vocabulary), tag.name
        columns.fromlist([column_of[tag.key] for tag in tags])
        weights.fromlist([tag.weight for tag in tags])
        ends.append(len(columns))
    parts = np.asarray(weights) / np.float32(FULL_WEIGHT), np.asarray(columns), np.asarray(ends)
    return scipy.sparse.csr_array(parts, shape=(len(tracks), len(vocabulary)))


def _verdict_matrix(book: TagBook, tracks: Sequence[Track], keys: list[str]) -> Sparse:
    column_of = {key: column for column, key in enumerate(keys) if key not in book.hidden}
    entries = [
        (1 if accepted else -1, row, column_of[key])
        for row, track in enumerate(tracks)
        for key, accepted in book.verdicts(track.id)
        if key in column_of
    ]
    signs, rows, columns = np.array(entries, np.int32).reshape(-1, 3).T
    return scipy.sparse.csr_array(
        (signs.astype(np.float32), (rows, columns)), (len(tracks), len(keys))
    )

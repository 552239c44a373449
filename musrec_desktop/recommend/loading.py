"""Turning the library's rows into the arrays that recommenders are fitted on."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import scipy

from musrec_desktop.arrays import Floats, Ints, Sparse
from musrec_desktop.audio.config import ANALYSER_VERSIONS, SOUND_SIZE
from musrec_desktop.bundled import RESOURCES
from musrec_desktop.library.analysis.analyses import read_mfs, read_results, stored_versions
from musrec_desktop.library.database import Library
from musrec_desktop.library.fields import Track
from musrec_desktop.recommend.features import (
    Calibration,
    Features,
    TagPriors,
    Traits,
)
from musrec_desktop.recommend.imputation import fill_in, fill_in_from_sound
from musrec_desktop.recommend.traits import album_codes, traits_of
from musrec_desktop.tags.merging import FULL_WEIGHT, TRACKS_AT_A_TIME, TagMerger


@cache
def tag_priors() -> TagPriors:
    with np.load(RESOURCES / "tag_priors.npz") as stored:
        return TagPriors(
            keys=stored["keys"].tolist(),
            built_in=stored["built_in"].tolist(),
            factors=stored["factors"],
            indicators=stored["indicators"],
            calibration=Calibration(*stored["calibration"]),
            from_sound=stored["from_sound"],
            same_sound=stored["same_sound"].item(),
        )


def built_in_vocabulary() -> dict[str, str]:
    return dict(zip(tag_priors().keys, tag_priors().built_in, strict=False))


def load_features(
    library: Library, tracks: Sequence[Track], vocabulary: dict[str, str]
) -> tuple[Features, Traits]:
    """Features and traits for tracks in order of id. Tags that are new join `vocabulary`."""
    ids = np.array([track.id for track in tracks], np.int64)
    vectors = {"mfs": read_mfs(library, ids), **_network_vectors(library, ids)}
    merger = TagMerger(library)
    known = _tag_matrix(merger, tracks, vocabulary)
    keys = list(vocabulary)
    traits = traits_of(tracks, vectors["mfs"], vectors["sound"], known, keys)
    features = Features(
        **vectors,
        tags=known,
        user_labels=_user_label_matrix(merger, tracks, keys),
        artists=traits["artist"],
        albums=album_codes(tracks),
        years=traits["year"],
        keys=keys,
        tag_priors=tag_priors(),
        hidden=np.array([key in merger.hidden for key in keys]),
    )
    traits["labels"] = features.user_labels @ np.arange(1, len(keys) + 1)
    return features, traits


def _network_vectors(library: Library, ids: Ints) -> dict[str, Floats]:
    """An earlier network's results stand in for those that are still to come."""
    ends = np.cumsum([SOUND_SIZE, tag_priors().factors.shape[1], len(tag_priors().built_in)])
    current = ANALYSER_VERSIONS["network"]
    results = read_results(library, "network", current, ids, ends[-1])
    if not results.any(axis=1).all():
        for version in stored_versions(library, "network"):
            if version == current:
                continue
            earlier_sound = read_results(library, "network", version, ids, SOUND_SIZE)
            if version.endswith(f"-{tag_priors().same_sound}"):
                fill_in_from_sound(results, earlier_sound, tag_priors())
            else:
                fill_in(results, earlier_sound)
    sound, factors, built_in = np.split(results, ends[:-1], axis=1)
    return {"sound": sound, "factors": factors, "built_in": built_in.clip(0, 1, out=built_in)}


def _tag_matrix(merger: TagMerger, tracks: Sequence[Track], vocabulary: dict[str, str]) -> Sparse:
    column_of = {key: column for column, key in enumerate(vocabulary)}
    weights, columns, sizes = [np.zeros(0, "f")], [np.zeros(0, "i")], [np.zeros(1, np.int64)]
    for start in range(0, len(tracks), TRACKS_AT_A_TIME):
        known = merger.known_of_all(batch := tracks[start : start + TRACKS_AT_A_TIME])
        by_name = np.zeros(len(known.names), np.int32)
        for at in np.flatnonzero(np.bincount(known.name)).tolist():
            key, name = known.names[at]
            vocabulary.setdefault(key, name)
            by_name[at] = column_of.setdefault(key, len(column_of))
        weights.append(known.weight.astype(np.float32) / np.float32(FULL_WEIGHT))
        columns.append(by_name[known.name])
        sizes.append(np.bincount(known.rows[known.origin], minlength=len(batch)))
    ends = np.concatenate(sizes).cumsum(dtype=np.int32)
    parts = np.concatenate(weights), np.concatenate(columns), ends
    return scipy.sparse.csr_array(parts, shape=(len(tracks), len(vocabulary))).sorted_indices()


def _user_label_matrix(merger: TagMerger, tracks: Sequence[Track], keys: list[str]) -> Sparse:
    column_of = {key: column for column, key in enumerate(keys) if key not in merger.hidden}
    entries = [
        (1 if accepted else -1, row, column_of[key])
        for row, track in enumerate(tracks)
        for key, accepted in merger.user_labels(track.id)
        if key in column_of
    ]
    signs, rows, columns = np.array(entries, np.int32).reshape(-1, 3).T
    return scipy.sparse.csr_array(
        (signs.astype(np.float32), (rows, columns)), (len(tracks), len(keys))
    )

"""Turning the library's rows into the arrays that recommenders are fitted on."""

from collections.abc import Sequence

import numpy as np
import scipy

from musrec_desktop.arrays import Floats, Ints, Sparse
from musrec_desktop.audio.config import ANALYSER_VERSIONS, SOUND_SIZE
from musrec_desktop.library.analysis.analyses import read_mfs, read_results, stored_versions
from musrec_desktop.library.database import Library
from musrec_desktop.library.fields import Track
from musrec_desktop.recommend import network_results
from musrec_desktop.recommend.features import Features, Traits
from musrec_desktop.recommend.guide_features import guide_entries
from musrec_desktop.recommend.linear_algebra import widened
from musrec_desktop.recommend.traits import album_codes, traits_of
from musrec_desktop.tags.guide_matching import match_track, stored_namesakes
from musrec_desktop.tags.merging import FULL_WEIGHT, TRACKS_AT_A_TIME, TagMerger


def load_features(
    library: Library, tracks: Sequence[Track], vocabulary: dict[str, str]
) -> tuple[Features, Traits]:
    """Features and traits for tracks in order of id. Tags that are new join `vocabulary`."""
    ids = np.array([track.id for track in tracks], np.int64)
    vectors = {"mfs": read_mfs(library, ids), **_network_vectors(library, ids)}
    merger, namesakes = TagMerger(library), stored_namesakes(library)
    matches = [match_track(track, namesakes) for track in tracks]
    vocabulary.update(merger.renamed.values())
    known = _tag_matrix(merger, tracks, vocabulary)
    guide, guide_rows = guide_entries([match.artists for match in matches], vocabulary)
    keys = list(vocabulary)
    known = widened(known, len(keys))
    traits = traits_of(tracks, vectors["mfs"], vectors["sound"], known, keys)
    features = Features(
        **vectors,
        tags=known,
        user_labels=_user_label_matrix(merger, tracks, keys),
        artists=traits["artist"],
        albums=album_codes(tracks),
        years=traits["year"],
        guide_rows=guide_rows,
        guide_confidence=np.array([match.confidence for match in matches], np.float32),
        guide=guide,
        keys=keys,
        tag_priors=network_results.tag_priors(),
        hidden=np.array([key in merger.hidden for key in keys]),
    )
    traits["labels"] = features.user_labels @ np.arange(1, len(keys) + 1)
    return features, traits


def _network_vectors(library: Library, ids: Ints) -> dict[str, Floats]:
    """The network's features. An earlier network's results stand in for those still to come."""
    current = ANALYSER_VERSIONS["network"]
    results = read_results(library, "network", current, ids, network_results.result_size())
    if not results.any(axis=1).all():
        for version in stored_versions(library, "network"):
            if version != current:
                earlier_sound = read_results(library, "network", version, ids, SOUND_SIZE)
                network_results.fill_in(results, earlier_sound, version)
    return network_results.interpreted(results)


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

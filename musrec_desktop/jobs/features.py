"""Turning the library's rows into the arrays that recommenders are fitted on."""

import hashlib
import re
from array import array
from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np
import scipy

from musrec_desktop.arrays import Floats, Ints, Sparse
from musrec_desktop.audio.config import ANALYSER_VERSIONS, SOUND_SIZE
from musrec_desktop.audio.mel_filters import MFS_SCALE
from musrec_desktop.bundled import RESOURCES
from musrec_desktop.library.analyses import read_results, stored_versions
from musrec_desktop.library.database import Library
from musrec_desktop.library.fields import Opinion, Track
from musrec_desktop.library.history import listening_stats
from musrec_desktop.library.tracks import main_artist
from musrec_desktop.metadata.names import artist_key, is_somebody, song_name
from musrec_desktop.recommend.features import (
    TEXTURE_BANDS,
    ContentType,
    Features,
    TagPriors,
    Traits,
    blank_traits,
)
from musrec_desktop.recommend.imputation import fill_in
from musrec_desktop.tags.merging import FULL_WEIGHT, TagMerger

_SHORTEST_SECONDS, _LONGEST_SECONDS = 19.5, 40 * 60
_KIND_BY_TAG = {
    "christmas": ContentType.CHRISTMAS,
    "audiobook": ContentType.SPOKEN,
    "podcast": ContentType.SPOKEN,
    "spokenword": ContentType.SPOKEN,
}
_CHRISTMAS = re.compile(
    r"christmas|x-?mas\b|weihnacht|navidad|\bnoël\b|jingle bell|santa claus|silent night|^holiday$",
    re.IGNORECASE | re.MULTILINE,
)
_SPOKEN = re.compile(r"audio ?books?|podcasts?|spoken|\bspeech|hörbuch|hörspiel", re.IGNORECASE)
_SPOKEN_PATH = re.compile(rb"[/\\](?:audio ?books?|podcasts?)[/\\]|\.m4b$", re.IGNORECASE)


@cache
def tag_priors() -> TagPriors:
    with np.load(RESOURCES / "tag_priors.npz") as stored:
        return TagPriors(
            stored["keys"].tolist(), stored["built_in"].tolist(), stored["factors"], stored["signs"]
        )


def built_in_vocabulary() -> dict[str, str]:
    return dict(zip(tag_priors().keys, tag_priors().built_in, strict=False))


def load_features(
    library: Library, tracks: Sequence[Track], vocabulary: dict[str, str]
) -> tuple[Features, Traits]:
    """Evidence and traits for tracks in order of id. Tags that are new join `vocabulary`."""
    ids = np.array([track.id for track in tracks], np.int64)
    vectors = {"mfs": read_mfs(library, ids), **_network_vectors(library, ids)}
    merger = TagMerger(library)
    known = _tag_matrix(merger, tracks, vocabulary)
    keys = list(vocabulary)
    traits = traits_of(tracks, vectors["mfs"], vectors["sound"], known, keys)
    for track_id, *stats in listening_stats(library, ids.tolist()):
        traits[["skips", "last_played", "rating"]][ids.searchsorted(track_id)] = tuple(stats)
    features = Features(
        **vectors,
        tags=known,
        user_labels=_user_label_matrix(merger, tracks, keys),
        artists=traits["artist"],
        years=traits["year"],
        keys=keys,
        tag_priors=tag_priors(),
        hidden=np.array([key in merger.hidden for key in keys]),
    )
    return features, traits


def read_mfs(library: Library, ids: Ints) -> Floats:
    return read_results(library, "mfs", ANALYSER_VERSIONS["mfs"], ids, MFS_SCALE.bands)


def _network_vectors(library: Library, ids: Ints) -> dict[str, Floats]:
    """An earlier network's results stand in for those that are still to come."""
    ends = np.cumsum([SOUND_SIZE, tag_priors().factors.shape[1], len(tag_priors().built_in)])
    current = ANALYSER_VERSIONS["network"]
    results = read_results(library, "network", current, ids, ends[-1])
    if not results.any(axis=1).all():
        for version in stored_versions(library, "network"):
            if version != current:
                fill_in(results, read_results(library, "network", version, ids, SOUND_SIZE))
    sound, factors, built_in = np.split(results, ends[:-1], axis=1)
    return {"sound": sound, "factors": factors, "built_in": built_in.clip(0, 1)}


def _tag_matrix(merger: TagMerger, tracks: Sequence[Track], vocabulary: dict[str, str]) -> Sparse:
    column_of = {key: column for column, key in enumerate(vocabulary)}
    weights, columns, ends = array("f"), array("i"), array("i", [0])
    for track in tracks:
        tags = merger.known(track)
        for tag in [tag for tag in tags if tag.key not in column_of]:
            column_of[tag.key], vocabulary[tag.key] = len(vocabulary), tag.name
        columns.fromlist([column_of[tag.key] for tag in tags])
        weights.fromlist([tag.weight for tag in tags])
        ends.append(len(columns))
    parts = np.asarray(weights) / np.float32(FULL_WEIGHT), np.asarray(columns), np.asarray(ends)
    return scipy.sparse.csr_array(parts, shape=(len(tracks), len(vocabulary)))


def _user_label_matrix(merger: TagMerger, tracks: Sequence[Track], keys: list[str]) -> Sparse:
    column_of = {key: column for column, key in enumerate(keys) if key not in merger.hidden}
    entries = [
        (1 if accepted else -1, row, column_of[key])
        for row, track in enumerate(tracks)
        for key, accepted in merger.user_labels(track.id)
        if key in column_of
    ]
    indicators, rows, columns = np.array(entries, np.int32).reshape(-1, 3).T
    return scipy.sparse.csr_array(
        (indicators.astype(np.float32), (rows, columns)), (len(tracks), len(keys))
    )


def traits_of(
    tracks: Sequence[Track], mfs: Floats, sound: Floats, known: Sparse, keys: list[str]
) -> Traits:
    traits = blank_traits(len(tracks), sound.shape[1])
    traits["id"] = [track.id for track in tracks]
    traits["artist"] = [_artist_code(main_artist(track)) or -track.id for track in tracks]
    traits["song"] = [name_code(song_name(t.artist_lines, t.title)) or -t.id for t in tracks]
    traits["duration"] = [track.duration for track in tracks]
    traits["plays"] = [track.plays for track in tracks]
    traits["opinion"] = [track.opinion for track in tracks]
    traits["year"] = [track.year for track in tracks]
    traits["texture"] = mfs[:, :TEXTURE_BANDS]
    traits["sound"] = sound
    traits["analysed"] = mfs.any(axis=1)
    traits["playable"] = [
        # A track that is ready and was not heard is silence.
        track.opinion != Opinion.BANNED
        and (track.status == "pending" or (track.available and analysed))
        for track, analysed in zip(tracks, traits["analysed"].tolist(), strict=True)
    ]
    traits["kind"] = list(map(_kind, tracks))
    for key, kind in _KIND_BY_TAG.items():
        if key in keys:
            traits["kind"][known[:, [keys.index(key)]].toarray()[:, 0] >= 0.5] |= kind.value
    return traits


def _kind(track: Track) -> int:
    return (
        ContentType.CHRISTMAS.value * is_christmas(track)
        | ContentType.SPOKEN.value * is_spoken(track)
        | ContentType.LONG.value * (track.duration > _LONGEST_SECONDS)
        | ContentType.SHORT.value * (0 < track.duration < _SHORTEST_SECONDS)
    )


@lru_cache(maxsize=50_000)
def _artist_code(artist: str) -> int | None:
    return name_code(artist_key(artist)) if is_somebody(artist) else None


def name_code(name: str | None) -> int | None:
    return int.from_bytes(hashlib.blake2s(name.encode(), digest_size=7).digest()) if name else None


def is_christmas(track: Track) -> bool:
    return bool(_CHRISTMAS.search(f"{track.genre_lines}\n.{track.album}\n.{track.title}"))


def is_spoken(track: Track) -> bool:
    return bool(_SPOKEN.search(track.genre_lines) or _SPOKEN_PATH.search(track.path))

"""Finding the tracks that hold the same recording, without comparing all pairs."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from musrec_desktop.arrays import Flags, Floats, Ints, factorised, id_array
from musrec_desktop.audio import encodings
from musrec_desktop.audio.config import ANALYSER_VERSIONS, SOUND_SIZE, TEXTURE_BANDS
from musrec_desktop.library.analysis.analyses import read_mfs, read_results
from musrec_desktop.library.database import Library
from musrec_desktop.library.scan.matching import HEAD_DIGEST_BYTES
from musrec_desktop.library.stand_ins import IS_LISTED
from musrec_desktop.metadata.names import artist_key, first_credit, is_generic_title, song_name
from musrec_desktop.text import fold_uncached

# On the scale of `encoding_distances`, on which some different recordings are under 1.
_MAX_NAMELESS_DISTANCE = 0.7
_SURE_NAMELESS_DISTANCE = 0.4
_MAX_MISNAMED_DISTANCE = 0.2
_NEIGHBOURS_COMPARED = 3  # for each track, by sound and by length under one name
_INDEXED_DIRECTIONS = 12  # of the sound vectors
_SEARCH_SLACK = 0.3  # a branch is skipped unless it is this much nearer than the radius
_TRACKS_SAMPLED = 5000  # to find those directions

_CANDIDATES = f"""
SELECT tracks.id, tracks.duration, start, iif(length(digest) > {HEAD_DIGEST_BYTES}, digest, NULL),
    artist_lines, title, guessed
FROM tracks JOIN files ON files.id = file_id
WHERE presence = 'present' AND problem = '' AND {IS_LISTED} ORDER BY tracks.id
"""


class Recording(NamedTuple):
    track_ids: list[int]  # of two or more copies
    is_sure: bool  # False if their names disagree, or only a close sound joins them


class _Candidate(NamedTuple):
    id: int
    duration: float
    start: float
    digest: bytes | None
    artist_lines: str
    title: str
    guessed: bool

    @property
    def song(self) -> str | None:
        is_vague = self.guessed or is_generic_title(self.title)
        return None if is_vague else song_name(self.artist_lines, self.title)


def repeated_recordings(library: Library) -> list[Recording]:
    """Each recording that several playable, analysed tracks hold.

    A track is compared only with those that share its digest or names, or sound nearest to it.
    """
    tracks = list(map(_Candidate._make, library.rows(_CANDIDATES)))
    if len(tracks) < 2:
        return []
    ids = id_array(track.id for track in tracks)
    durations = np.array([track.duration for track in tracks])
    sounds = read_results(library, "network", ANALYSER_VERSIONS["network"], ids, SOUND_SIZE)
    artists = {one: artist_key(first_credit(one)) for one in {t.artist_lines for t in tracks}}
    names = factorised([(artists[t.artist_lines], fold_uncached(t.title)) for t in tracks])[1]
    audio = factorised([(t.digest, t.start) if t.digest else t.id for t in tracks])[1]
    pairs = [*_alike_in(names, durations), *_alike_in(audio, durations)]
    first, second = np.unique(np.sort(np.vstack([*pairs, _nearest(sounds, durations)])), axis=0).T
    compared, places = np.unique([first, second], return_inverse=True)
    textures = read_mfs(library, ids[compared])[:, :TEXTURE_BANDS][places.reshape(2, -1)]
    has_sound = textures.any(axis=2).all(axis=0)  # silence has none
    first, second, textures = first[has_sound], second[has_sound], textures[:, has_sound]
    cosines = np.einsum("ij,ij->i", sounds[first], sounds[second])
    texture_distances = np.std(textures[0] - textures[1], axis=1)
    distances = encodings.encoding_distances(cosines, texture_distances)
    distances[audio[first] == audio[second]] = 0
    has_same_names = names[first] == names[second]
    is_alike = encodings.are_roughly_alike(cosines, texture_distances)
    joined, is_sure = np.zeros((2, len(first)), bool)
    for at in np.flatnonzero((distances < 1) | has_same_names & is_alike).tolist():
        songs = tracks[first[at]].song, tracks[second[at]].song
        joined[at], is_sure[at] = _verdict(songs, has_same_names[at], distances[at])
    return _recordings(tracks, first[joined], second[joined], is_sure[joined])


def _verdict(
    songs: tuple[str | None, str | None], has_same_names: bool, distance: float
) -> tuple[bool, bool]:
    """Whether two tracks that sound alike are one recording, and whether that is sure."""
    first, second = songs
    if not first or not second:
        return distance < _MAX_NAMELESS_DISTANCE, distance < _SURE_NAMELESS_DISTANCE
    if has_same_names:
        return True, distance < 1
    has_same_title = first.partition("\n")[2] == second.partition("\n")[2]
    return distance < (_MAX_NAMELESS_DISTANCE if has_same_title else _MAX_MISNAMED_DISTANCE), False


def _alike_in(codes: Ints, durations: Floats) -> Iterable[Ints]:
    """Pairs of rows that have one code, and are near each other in length."""
    order = np.lexsort((durations, codes))
    for step in range(1, _NEIGHBOURS_COMPARED + 1):
        shorter, longer = order[:-step], order[step:]
        as_long = durations[longer] - durations[shorter] < encodings.SECONDS_APART
        yield np.column_stack([shorter, longer])[as_long & (codes[shorter] == codes[longer])]


def _nearest(sounds: Floats, durations: Floats) -> Ints:
    """Pairs of rows that are as long, and that a k-d tree finds close enough in sound."""
    if len(rows := np.flatnonzero(sounds.any(axis=1))) < 2:
        return np.empty((0, 2), np.int64)
    sample = sounds[rows[:: 1 + len(rows) // _TRACKS_SAMPLED]]
    directions = np.linalg.eigh(np.cov(sample.T))[1][:, -_INDEXED_DIRECTIONS:]
    radius = np.sqrt(2 * encodings.SOUND_APART * _MAX_NAMELESS_DISTANCE)  # between unit vectors
    lengths = durations[rows] * radius / encodings.SECONDS_APART
    points = np.column_stack([sounds[rows] @ directions.astype(np.float32), lengths])
    tree = KDTree(points, leafsize=32, balanced_tree=False)
    asked = np.asarray(tree.indices)  # neighbours in turn, which is twice as fast
    _, nearest = tree.query(points[asked], 1 + _NEIGHBOURS_COMPARED, _SEARCH_SLACK, 2, radius)
    found = np.asarray(nearest)
    own, place = np.nonzero((found < len(rows)) & (found != asked[:, None]))
    first, second = rows[asked[own]], rows[found[own, place]]
    is_close = 1 - np.einsum("ij,ij->i", sounds[first], sounds[second]) < encodings.SOUND_APART
    return np.column_stack([first[is_close], second[is_close]])


def _recordings(
    tracks: list[_Candidate], first: Ints, second: Ints, is_sure: Flags
) -> list[Recording]:
    """The groups that these pairs of rows join. A sure one has one name, and sure pairs."""

    def components(chosen: Flags | slice) -> Ints:
        edges = np.ones(len(first))[chosen], (first[chosen], second[chosen])
        return np.asarray(connected_components(coo_array(edges, (len(tracks),) * 2), False)[1])

    groups, sure_groups = components(slice(None)), components(is_sure)
    rows = defaultdict(list)
    for row in np.union1d(first, second).tolist():
        rows[groups[row]].append(row)
    return [
        Recording(
            [tracks[row].id for row in own],
            len(set(sure_groups[own])) == 1 and len({tracks[row].song for row in own} - {None}) < 2,
        )
        for own in rows.values()
    ]

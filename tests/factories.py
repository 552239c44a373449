"""Libraries and fits with made-up contents, for tests that need no audio."""

import os
import shutil
from functools import cache

import numpy as np
import platformdirs
from scipy.sparse import csr_array

from musrec_desktop.library.database import Library
from musrec_desktop.library.roots import add_root, all_roots
from musrec_desktop.library.scan.inventory import add_file
from musrec_desktop.library.scan.walk import FoundFile
from musrec_desktop.library.search.catalogue import Catalogue
from musrec_desktop.library.tracks import all_tracks, find_tracks
from musrec_desktop.metadata.record import Contents, Metadata
from musrec_desktop.playlists.copying.copy import PlaylistCopy
from musrec_desktop.recommend.features import Features, blank_traits
from musrec_desktop.recommend.guide_features import guide_entries
from musrec_desktop.recommend.linear_algebra import unit
from musrec_desktop.recommend.model import Model
from musrec_desktop.recommend.models.methods import fit_embedding
from musrec_desktop.recommend.network_results import built_in_vocabulary, tag_priors
from musrec_desktop.tags.merging import TagMerger
from tests.systems import native


def add_track(library, title, artist="", *, path=None, **fields):
    """List a track that has no file."""
    add_root(library, library.path.parent)
    relative = os.fsencode(native(path) if path else f"{len(all_tracks(library))}.mp3")
    add_file(
        library,
        FoundFile(all_roots(library)[0], relative, 0, 0),
        Contents(Metadata(title, artist, **fields)),
    )
    return all_tracks(library)[-1]


def find_track(library, path):
    return next(iter(find_tracks(library, path)), None)


def tracks_with_own_files(library, folder, count):
    """The first tracks by title, each with a copy of its file that a test may change."""
    folder.mkdir()
    return [
        track._replace(path=os.fsencode(shutil.copy(os.fsdecode(track.path), folder)))
        for track in sorted(all_tracks(library), key=lambda track: track.title)[:count]
    ]


@cache
def _empty_library():
    return Library.open(platformdirs.user_cache_path("musrec") / "empty.db")


def copy_job(tracks, m3u, lossy, pool):
    """A copy of these tracks, as if the library had no others and no chosen covers."""
    catalogue = Catalogue.of(sorted(set(tracks)))
    return PlaylistCopy(
        _empty_library(), catalogue, [track.id for track in tracks], m3u, lossy, pool
    )


def by_title(library):
    return {track.title: track for track in all_tracks(library)}


def known_tags(library, track):
    return {tag.name: (round(tag.weight), tag.source) for tag in TagMerger(library).known(track)}


def made_up_features(styles=6, each=40, *, tagged=lambda row: True, seed=0):
    """Row r has style r // each and artist r // 4; a tagged one has five tags of its style."""
    rng, count = np.random.default_rng(seed), styles * each
    style = np.arange(count) // each
    sound = unit(rng.standard_normal((styles, 64))[style] + 0.6 * rng.standard_normal((count, 64)))
    mfs = 2 + rng.standard_normal((styles, 40))[style] + 0.4 * rng.standard_normal((count, 40))
    keys = [
        *built_in_vocabulary(),
        *(f"style{one}tag{number}" for one in range(styles) for number in range(5)),
    ]
    tags, first = np.zeros((count, len(keys)), np.float32), len(tag_priors().built_in)
    for row in filter(tagged, range(count)):
        tags[row, first + 5 * style[row] :][:5] = rng.uniform(0.3, 1, 5)
    guide, guide_rows = guide_entries([()] * count, dict.fromkeys(keys, ""))
    return Features(
        mfs=mfs.astype(np.float32),
        sound=sound.astype(np.float32),
        factors=np.zeros((count, tag_priors().factors.shape[1]), np.float32),
        built_in=np.full((count, first), 0.003, np.float32),
        tags=csr_array(tags),
        user_labels=csr_array(tags.shape, dtype=np.float32),
        artists=np.arange(count) // 4,
        albums=np.arange(count) + 1000,
        years=np.zeros(count, np.int64),
        guide_rows=guide_rows,
        guide_confidence=np.zeros(count, np.float32),
        guide=guide,
        keys=keys,
        hidden=np.zeros(len(keys), bool),
        tag_priors=tag_priors(),
    )


def made_up_model(features, method="best", **traits):
    table = blank_traits(*features.sound.shape)
    table["id"] = table["song"] = np.arange(1, len(table) + 1)
    table["artist"], table["texture"] = features.artists, features.mfs[:, :26]
    table["analysed"] = table["playable"] = True
    for name, values in traits.items():
        table[name] = values
    return Model.of(0, {key: key for key in features.keys}, table, fit_embedding(method, features))

"""Fitting a recommender to the library, and keeping the stored model current."""

import sqlite3
from enum import Enum, auto

from musrec_desktop.audio.config import ANALYSIS_VERSION
from musrec_desktop.library.database import Library
from musrec_desktop.library.derived import StoredArrays, arrays_revision, read_arrays, store_arrays
from musrec_desktop.library.revisions import changes_since, latest_revision
from musrec_desktop.library.search.catalogue import Catalogue
from musrec_desktop.library.search.storage import store_catalogue
from musrec_desktop.library.tracks import all_tracks, track_count, tracks_by_id
from musrec_desktop.recommend.co_listening import load_co_listening
from musrec_desktop.recommend.loading import built_in_vocabulary, load_features
from musrec_desktop.recommend.model import Model
from musrec_desktop.recommend.models.methods import fit_embedding, place
from musrec_desktop.recommend.patching import patched
from musrec_desktop.recommend.serialising import pack, unpack
from musrec_desktop.runtime.garbage import collection_paused

# Raise the last number when fitting or its stored form changes.
_MODEL_VERSION = f"{ANALYSIS_VERSION}.14"
_PATCHED_SHARE, _MOST_PATCHED = 0.02, 500


class Staleness(Enum):
    """What the stored model has fallen behind on."""

    CURRENT = auto()
    TAGS = auto()  # it still has a place for every track
    TRACKS = auto()


def current_model(library: Library, method: str) -> Model:
    """A model that reflects the whole library. It refits, here and now, if it must."""
    model = None if needs_refit(library, method) else stored_model(library, method)
    return caught_up(library, model) if model else refit(library, method, must_store=False)


def stored_model(library: Library, method: str) -> Model | None:
    stored = read_arrays(library, method, _MODEL_VERSION)
    return unpack(*stored) if stored else None


def stored_revision(library: Library, method: str) -> int | None:
    return arrays_revision(library, method, _MODEL_VERSION)


def caught_up(library: Library, model: Model) -> Model:
    """The model with the tracks that have changed since placed in it, if they are few."""
    revision, changed, _ = changes_since(library, model.revision)
    if not model.learned or not 0 < len(changed) <= _MOST_PATCHED:
        return model
    vocabulary = dict(model.vocabulary)
    features, traits = load_features(library, tracks_by_id(library, changed), vocabulary)
    return patched(
        model, changed, Model.of(revision, vocabulary, traits, place(features, model.learned))
    )


def needs_refit(library: Library, method: str) -> bool:
    return staleness(library, method) is not Staleness.CURRENT


def staleness(library: Library, method: str) -> Staleness:
    """`best` need not learn again for a few new or changed tracks."""
    revision = stored_revision(library, method)
    if revision is None:
        return Staleness.TRACKS
    _, changed, tags_changed = changes_since(library, revision)
    few = min(_MOST_PATCHED, _PATCHED_SHARE * track_count(library))
    if len(changed) > (few if method == "best" else 0):
        return Staleness.TRACKS
    return Staleness.TAGS if tags_changed else Staleness.CURRENT


def refit_if_needed(library: Library, method: str) -> None:
    if needs_refit(library, method):
        refit(library, method)


@collection_paused()
def refit(library: Library, method: str, *, must_store: bool = True) -> Model:
    """The catalogue is stored too, since it falls behind at the same pace."""
    vocabulary = built_in_vocabulary()
    with library.db.atomic():  # one snapshot, while a scan may be writing
        revision, tracks = latest_revision(library), all_tracks(library)
        features, traits = load_features(library, tracks, vocabulary)
        co_listening = load_co_listening(library, traits) if method == "best" else None
    catalogue = Catalogue.of(tracks)
    del tracks  # fitting needs the room
    model = Model.of(revision, vocabulary, traits, fit_embedding(method, features, co_listening))
    try:
        store_catalogue(library, revision, catalogue)
        store_arrays(library, method, _MODEL_VERSION, StoredArrays(revision, pack(model)))
    except sqlite3.OperationalError:
        if must_store:  # otherwise a read-only library or a full disk still gets its answer
            raise
    return model

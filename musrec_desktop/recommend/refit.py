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
from musrec_desktop.recommend import guided_measures
from musrec_desktop.recommend.co_listening import load_co_listening
from musrec_desktop.recommend.features import Traits
from musrec_desktop.recommend.loading import load_features
from musrec_desktop.recommend.model import Model
from musrec_desktop.recommend.models.methods import fit_embedding, place
from musrec_desktop.recommend.network_results import built_in_vocabulary
from musrec_desktop.recommend.renamed_tags import with_renamed_tags
from musrec_desktop.recommend.serialising import pack, unpack
from musrec_desktop.runtime.garbage import collection_paused
from musrec_desktop.tags.guide import guide_version
from musrec_desktop.tags.renaming import renamed_tags

_FIT_VERSION = 19  # raise it when fitting or its stored form changes
# Up to this many changed tracks, and this share of the library, are placed without a refit.
_MOST_PATCHED = 500
_PATCHED_SHARE = 0.02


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
    stored = read_arrays(library, method, _model_version())
    return unpack(*stored) if stored else None


def stored_revision(library: Library, method: str) -> int | None:
    return arrays_revision(library, method, _model_version())


def caught_up(library: Library, model: Model) -> Model:
    """The model with the tracks that have changed since placed in it, if they are few."""
    revision, changed, _ = changes_since(library, model.revision)
    if not model.learned or not 0 < len(changed) <= _MOST_PATCHED:
        return model
    vocabulary = dict(model.vocabulary)
    features, traits = load_features(library, tracks_by_id(library, changed), vocabulary)
    placed = with_renamed_tags(place(features, model.learned), features, renamed_tags(library))
    fresh = Model.of(revision, vocabulary, traits, placed)
    return model.patched(changed, fresh)


def needs_refit(library: Library, method: str) -> bool:
    return staleness(library, method) is not Staleness.CURRENT


def staleness(library: Library, method: str) -> Staleness:
    """What the stored model lacks. `best` can place a few changed tracks, so they do not count."""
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
    """Fit a model and store it, with the catalogue, which falls behind at the same pace.

    Without `must_store`, a read-only library or a full disk still gets its model.
    """
    vocabulary = built_in_vocabulary()
    with library.db.atomic():  # one snapshot, while a scan may be writing
        revision, tracks = latest_revision(library), all_tracks(library)
        features, traits = load_features(library, tracks, vocabulary)
        co_listening = load_co_listening(library, traits) if method == "best" else None
        measures, renamed = guided_measures.read_measures(library), renamed_tags(library)
    catalogue = Catalogue.of(tracks)
    del tracks  # fitting needs the room
    embedding = fit_embedding(method, features, co_listening)
    corrections = guided_measures.corrections(measures, traits["id"], features, embedding.guide)
    embedding = with_renamed_tags(embedding, features, renamed)
    try:
        if corrections:
            revision = _correct(library, corrections, revision, traits, catalogue)
        store_catalogue(library, revision, catalogue)
        model = Model.of(revision, vocabulary, traits, embedding)
        store_arrays(library, method, _model_version(), StoredArrays(revision, pack(model)))
    except sqlite3.OperationalError:
        if must_store:
            raise
    return Model.of(revision, vocabulary, traits, embedding)


def _correct(
    library: Library,
    corrections: list[guided_measures.Correction],
    revision: int,
    traits: Traits,
    catalogue: Catalogue,
) -> int:
    """Store the guide's corrections of the measures, and give the revision that the fit then has.

    Unless something else has changed meanwhile, `traits` and `catalogue` take them in, so that
    they do not call for another fit.
    """
    with library.writing():
        undisturbed = latest_revision(library) == revision
        guided_measures.store_corrections(library, corrections)
        if not undisturbed:
            return revision
        tracks = tracks_by_id(library, [track_id for *_, track_id in corrections])
        revision = latest_revision(library)
    rows = traits["id"].searchsorted([track.id for track in tracks])
    traits["vocals"][rows] = [-1 if track.vocals is None else track.vocals for track in tracks]
    for name in ("vocals", "bpm"):
        catalogue.numbers[name][rows] = [getattr(track, name) for track in tracks]
    return revision


def _model_version() -> str:
    return f"{ANALYSIS_VERSION}.{_FIT_VERSION}.{guide_version()}"

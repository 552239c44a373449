"""Fitting a recommender to the library, and keeping the stored fit current."""

import sqlite3

from musrec_desktop.jobs.gather import built_in_vocabulary, gather
from musrec_desktop.library.catalogue import Catalogue
from musrec_desktop.library.database import Library
from musrec_desktop.library.revisions import changes_since, latest_revision
from musrec_desktop.library.stored_arrays import Stored, arrays_revision, read_arrays, store_arrays
from musrec_desktop.library.stored_catalogue import store_catalogue
from musrec_desktop.library.tracks import all_tracks, tracks_by_id
from musrec_desktop.recommend.best import place
from musrec_desktop.recommend.fit import Fit
from musrec_desktop.recommend.methods import fit_space
from musrec_desktop.recommend.packing import pack, unpack
from musrec_desktop.recommend.patching import patched
from musrec_desktop.sound.recipe import ANALYSIS_VERSION

# Raise the last number when fitting or its stored form changes.
_FIT_VERSION = f"{ANALYSIS_VERSION}.5"
_PATCHED_SHARE, _MOST_PATCHED = 0.02, 500


def current_fit(library: Library, method: str) -> Fit:
    """A fit that reflects the whole library. It refits, here and now, if it must."""
    fit = None if needs_refit(library, method) else stored_fit(library, method)
    return caught_up(library, fit) if fit else refit(library, method, must_store=False)


def stored_fit(library: Library, method: str) -> Fit | None:
    stored = read_arrays(library, method, _FIT_VERSION)
    return unpack(*stored) if stored else None


def stored_revision(library: Library, method: str) -> int | None:
    return arrays_revision(library, method, _FIT_VERSION)


def caught_up(library: Library, fit: Fit) -> Fit:
    """With the tracks that changed since placed by what the fit has learned, if it can do that."""
    revision, changed, _ = changes_since(library, fit.revision)
    if not fit.learned or not 0 < len(changed) <= _MOST_PATCHED:
        return fit
    vocabulary = dict(fit.vocabulary)
    evidence, traits = gather(library, tracks_by_id(library, changed), vocabulary)
    return patched(fit, changed, Fit.of(revision, vocabulary, traits, place(evidence, fit.learned)))


def needs_refit(library: Library, method: str) -> bool:
    """`best` need not learn again for a few new or changed tracks."""
    revision = stored_revision(library, method)
    if revision is None:
        return True
    _, changed, tags_changed = changes_since(library, revision)
    few = min(_MOST_PATCHED, _PATCHED_SHARE * library.value("SELECT count(*) FROM tracks"))
    return tags_changed or len(changed) > (few if method == "best" else 0)


def refit_if_needed(library: Library, method: str) -> None:
    if needs_refit(library, method):
        refit(library, method)


def refit(library: Library, method: str, *, must_store: bool = True) -> Fit:
    """The catalogue is stored too, since it falls behind at the same pace."""
    vocabulary = built_in_vocabulary()
    with library.db.atomic():  # one snapshot, while a scan may be writing
        revision, tracks = latest_revision(library), all_tracks(library)
        evidence, traits = gather(library, tracks, vocabulary)
    catalogue = Catalogue.of(tracks)
    del tracks  # fitting needs the room
    fit = Fit.of(revision, vocabulary, traits, fit_space(method, evidence))
    try:
        store_catalogue(library, revision, catalogue)
        store_arrays(library, method, _FIT_VERSION, Stored(revision, pack(fit)))
    except sqlite3.OperationalError:
        if must_store:  # otherwise a read-only library or a full disk still gets its answer
            raise
    return fit

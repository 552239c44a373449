"""Fitting a recommender to the library, and keeping the stored fit current."""

from musrec_desktop.jobs.gather import gather
from musrec_desktop.library.database import Library
from musrec_desktop.library.fits import fit_revision, read_fit, store_fit
from musrec_desktop.library.revisions import latest_revision
from musrec_desktop.library.tracks import all_tracks
from musrec_desktop.recommend.fit import Fit
from musrec_desktop.recommend.methods import fit_space
from musrec_desktop.sound.recipe import ANALYSIS_VERSION

# Raise the last number when fitting or its stored form changes.
_FIT_VERSION = f"{ANALYSIS_VERSION}.1"


def current_fit(library: Library, method: str) -> Fit:
    """A fit that reflects the whole library. It refits, here and now, if it must."""
    fit = None if needs_refit(library, method) else stored_fit(library, method)
    return fit or refit(library, method)


def stored_fit(library: Library, method: str) -> Fit | None:
    arrays = read_fit(library, method, _FIT_VERSION)
    return Fit.from_arrays(arrays) if arrays else None


def needs_refit(library: Library, method: str) -> bool:
    return latest_revision(library) != fit_revision(library, method, _FIT_VERSION)


def caught_up(library: Library, fit: Fit) -> Fit:
    return fit


def refit_if_needed(library: Library, method: str) -> None:
    if needs_refit(library, method):
        refit(library, method)


def refit(library: Library, method: str) -> Fit:
    vocabulary: dict[str, str] = {}
    with library.db.atomic():  # one snapshot, while a scan may be writing
        revision = latest_revision(library)
        evidence, traits = gather(library, all_tracks(library), vocabulary)
    space = fit_space(method, evidence)
    fit = Fit(method, revision, vocabulary, traits, evidence.tags, space.inferred, space.vectors)
    store_fit(library, method, _FIT_VERSION, revision, fit.to_arrays())
    return fit

"""From the chance that Last.fm gives a tag to the chance that it fits, and which tags to keep."""

import numpy as np
import scipy

from musrec_desktop.arrays import Flags, Floats, Ints, Sparse
from musrec_desktop.recommend.features import Calibration, Features
from musrec_desktop.recommend.linear_algebra import top
from musrec_desktop.tags.kinds import tag_kind, tag_meaning, years_of

_KEPT, _WEAKEST = 24, 0.05
_FADE = 0.5  # for instruments and voices, which a richly tagged library names where they matter
_LEADING_GENRES, _EXPLAINED_AWAY = 3, 0.2


def calibrated(built_in: Floats, calibration: Calibration) -> Floats:
    chances = (built_in / calibration.given).clip(1e-6, 1 - 1e-4)
    odds = (chances / (1 - chances)) ** calibration.slope * np.exp(calibration.shift)
    strengths: Floats = calibration.ceiling * odds / (1 + odds) * (built_in > 0)
    return strengths


def add_built_in(strengths: Floats, built_in: Floats, features: Features, richness: Floats) -> None:
    """In place. `strengths` come from the regression on known tags, and start with the built-in."""
    count = built_in.shape[1]
    # Where tracks have only a genre, lacking a tag is no evidence against it.
    given = np.maximum(strengths[:, :count], built_in * (1 - richness**2))
    calibration = features.tag_priors.calibration
    fitting = calibrated(built_in, calibration)
    kinds = np.array([tag_kind(key) for key in features.keys[:count]])
    genres = np.flatnonzero(kinds == "genre")
    fitting[:, np.isin(kinds, ["instrument", "voice"])] *= 1 - _FADE * richness**2
    strengths[:, :count] = np.maximum(fitting, given)
    strengths[:, genres] = _competing(
        fitting[:, genres], given[:, genres], calibration.broad[genres] > 0, richness.item()
    )
    _yield_to_classical(strengths, features, richness.item())


def _competing(fitting: Floats, given: Floats, broad: Flags, richness: float) -> Floats:
    """A track has few genres, so a broad one that is not among its first is explained away.

    The more richly a library is tagged, the more its own habits decide instead.
    """
    either = 1 - (1 - fitting) * (1 - given)
    leaders = max(1, round(_LEADING_GENRES - 2.5 * richness**2))
    leading = either >= np.partition(either, -leaders)[:, [-leaders]]
    rest = np.where(broad, np.float32(_EXPLAINED_AWAY), 1) * (1 - richness**2) * fitting
    return np.where(leading, either, 1 - (1 - rest) * (1 - given))


def _yield_to_classical(strengths: Floats, features: Features, richness: float) -> None:
    """In place. Classical music is seldom of another broad genre too, but for ambient."""
    keys = features.keys[: len(features.tag_priors.built_in)]
    broad = {keys[column] for column in np.flatnonzero(features.tag_priors.calibration.broad)}
    others = np.flatnonzero([tag_meaning(key) in broad - {"ambient"} for key in keys])
    classical, rivals = strengths[:, [keys.index("classical")]], strengths[:, others]
    lost = (1 - _EXPLAINED_AWAY) * (1 - richness**2) * classical.clip(0, 1)
    strengths[:, others] = np.where(classical > rivals, (1 - lost) * rivals, rivals)


def strongest_allowed(strengths: Floats, columns: Ints, features: Features) -> Sparse:
    """Shape (tracks, vocabulary), from a column for each of the vocabulary's `columns`."""
    keys = [features.keys[column] for column in columns.tolist()]
    strengths[:, features.hidden[columns]] = 0
    strengths[(features.user_labels[:, columns] < 0).nonzero()] = 0
    for at, key in enumerate(keys):
        if years := years_of(key):
            within = (features.years >= years.start) & (features.years < years.stop)
            strengths[(features.years > 0) & ~within, at] = 0
    # The best mood is kept even where two dozen genres are stronger.
    ranks = strengths.copy()
    moods = np.flatnonzero([tag_kind(key) == "mood" for key in keys])
    ranks[np.arange(len(ranks)), moods[strengths[:, moods].argmax(axis=1)]] += 1
    kept = top(ranks, _KEPT)
    values = np.take_along_axis(strengths, kept, 1).clip(max=0.99)
    rows, places = np.nonzero(values >= _WEAKEST)
    entries = rows.astype(np.int32), columns[kept[rows, places]].astype(np.int32)
    return scipy.sparse.csr_array((values[rows, places], entries), features.tags.shape)

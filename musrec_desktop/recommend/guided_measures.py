"""Letting the artist guide settle what analysis is unsure of: vocals, and half or double tempo."""

import numpy as np

from musrec_desktop.arrays import Flags, Floats, Ints, Sparse
from musrec_desktop.library.database import Library
from musrec_desktop.library.fields import SUNG_FROM
from musrec_desktop.recommend import parameters
from musrec_desktop.recommend.features import Features
from musrec_desktop.recommend.linear_algebra import row_sizes
from musrec_desktop.recommend.models.guide_prior import sung_odds, with_odds

_MEASURED = "SELECT id, vocals, measured_bpm, energy, guided_vocals, guided_bpm FROM tracks"
Correction = tuple[float | None, float | None, int]  # vocals, tempo and the track's id


def read_measures(library: Library) -> Floats:
    """For each track in order of id, the columns that `corrections` needs; NaN where unknown."""
    return np.fromiter(library.rows(f"{_MEASURED} ORDER BY id"), np.dtype((float, 6)))


def corrections(measures: Floats, ids: Ints, features: Features, guide: Sparse) -> list[Correction]:
    """The tracks whose stored corrections are out of date, with None where analysis stands.

    `guide` holds the guide's tags that fit each of `ids`.
    """
    _, vocals, bpm, energy, *stored = measures[measures[:, 0].searchsorted(ids)].T
    odds = np.where(row_sizes(guide) > 0, sung_odds(features), 1)
    guided = np.floor(100 * with_odds(vocals.clip(max=99.5) / 100, odds))
    wanted = np.stack(
        [
            np.where((vocals >= SUNG_FROM) & (guided < SUNG_FROM), guided, np.nan),
            _guided_tempo(bpm, energy, guide, features.keys),
        ]
    )
    outdated = ~np.isclose(wanted, stored, equal_nan=True).all(axis=0)
    values = np.where(np.isnan(wanted), np.array(None), wanted)[:, outdated]
    return list(zip(*values.tolist(), ids[outdated].tolist(), strict=True))


def store_corrections(library: Library, found: list[Correction]) -> None:
    with library.writing() as db:
        db.conn.executemany(
            "UPDATE tracks SET guided_vocals = ?, guided_bpm = ? WHERE id = ?", found
        )


def _guided_tempo(bpm: Floats, energy: Floats, guide: Sparse, keys: list[str]) -> Floats:
    """Twice or half the tempo, where the track's style keeps to that; otherwise NaN."""

    def is_of(styles: tuple[str, ...]) -> Flags:
        return np.asarray(guide @ np.isin(keys, styles) >= parameters.TEMPO_STYLE_CHANCE)

    fast = is_of(parameters.FAST_STYLES) & (energy >= parameters.FAST_STYLE_ENERGY)
    slow = is_of(parameters.SLOW_STYLES) & ~fast
    doubled = fast & (bpm < parameters.FAST_STYLE_LEAST_BPM)
    halved = slow & (bpm > parameters.SLOW_STYLE_MOST_BPM)
    return np.asarray(np.select([doubled, halved], [2 * bpm, bpm / 2], np.nan))

"""The map of the library."""

from typing import NamedTuple

import numpy as np

from musrec_desktop.arrays import Floats, Ints
from musrec_desktop.library.database import Library
from musrec_desktop.library.derived import read_points, store_points
from musrec_desktop.mixes.map_layout import LANDMARKS, Region, lay_out, place_beside, regions
from musrec_desktop.recommend.method_names import DEFAULT_METHOD
from musrec_desktop.recommend.model import Model
from musrec_desktop.recommend.refit import current_model

REGIONS = 10
_LAID_OUT_FOR = "map laid out for"  # a setting: how many tracks there were then
_GROWTH_BEFORE_NEW_LAYOUT = 3  # times as many tracks


class LibraryMap(NamedTuple):
    ids: Ints
    spots: Floats  # (tracks, 2), about 0 to 1
    regions: list[Region]
    region_of: Ints


def library_map(library: Library, afresh: bool = False) -> LibraryMap:
    """Lay out the map, slowly. Tracks keep their spots unless `afresh` or they have tripled."""
    model = current_model(library, DEFAULT_METHOD)
    if not afresh and (found := stored_map(library, model)):
        return found
    rows = np.flatnonzero(model.trait("analysed"))
    ids, (stored_ids, stored_spots) = model.ids[rows], read_points(library)
    old = np.isin(ids, stored_ids)
    if (
        afresh
        or not old.any()
        or len(ids) > _GROWTH_BEFORE_NEW_LAYOUT * library.setting(_LAID_OUT_FOR, 0)
    ):
        store_points(library, ids, spots := lay_out(model.points[rows]))
        library.set_setting(_LAID_OUT_FOR, len(ids))
    else:
        spots = np.zeros((len(rows), 2), np.float32)
        spots[old] = stored_spots[np.isin(stored_ids, ids)]
        landmarks = np.flatnonzero(old)[:: 1 + old.sum() // (3 * LANDMARKS)]
        spots[~old] = place_beside(
            model.points[rows[~old]], model.points[rows[landmarks]], spots[landmarks]
        )
        store_points(library, ids[~old], spots[~old])
    return _with_regions(model, rows, spots)


def stored_map(library: Library, model: Model) -> LibraryMap | None:
    """The map as it was last laid out, or None if a track has no spot yet."""
    rows, (stored_ids, spots) = np.flatnonzero(model.trait("analysed")), read_points(library)
    spots = spots[np.isin(stored_ids, model.ids[rows])]
    return _with_regions(model, rows, spots) if len(spots) == len(rows) else None


def _with_regions(model: Model, rows: Ints, spots: Floats) -> LibraryMap:
    found, region_of = regions(model, rows, spots, REGIONS) if len(rows) else ([], rows)
    return LibraryMap(model.ids[rows], spots, found, region_of)

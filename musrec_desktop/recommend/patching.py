"""Bringing a model up to date for a few tracks, without fitting again."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from musrec_desktop.arrays import Ints, merging_order
from musrec_desktop.recommend.model import Model

_PLACING_TRAITS = ["artist", "year", "labels", "sound"]


def patched(model: Model, changed_ids: Sequence[int], fresh: Model) -> Model:
    """`fresh` holds those of `changed_ids` that still exist, and may know more tags."""
    order = merging_order(model.ids, changed_ids, fresh.ids)
    placing = _placing_rows(model, fresh)[order]
    return replace(
        fresh,
        learned=model.learned,
        traits=model.traits.merged(fresh.traits[:], order),
        vectors=model.vectors.merged(fresh.vectors[:], placing),
        known=model.known.merged(fresh.known[:], placing),
        inferred=model.inferred.merged(fresh.inferred[:], placing),
    )


def _placing_rows(model: Model, fresh: Model) -> Ints:
    """For the rows of both models, which to place by. A play or a love must not move a track."""
    rows = np.arange(len(model.ids) + len(fresh.ids))
    _, olds, news = np.intersect1d(model.ids, fresh.ids, assume_unique=True, return_indices=True)
    alike = model.traits[olds][_PLACING_TRAITS] == fresh.traits[news][_PLACING_TRAITS]
    for old, new in zip(olds[alike], news[alike], strict=True):
        if model.known.entries(old) == fresh.known.entries(new):
            rows[len(model.ids) + new] = old
    return rows

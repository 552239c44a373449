"""Loving and banning."""

from collections.abc import Sequence
from functools import partial

from musrec_desktop.library.history import set_opinions
from musrec_desktop.library.tracks import Opinion
from musrec_desktop.ui.context import Context


def toggle_opinion(context: Context, ids: Sequence[int], opinion: Opinion) -> None:
    """Give all of these tracks the opinion or, if all have it, take it away."""
    before = {track.id: track.opinion for track in context.store.snapshot.catalogue.select(ids)}
    after = Opinion.NONE if set(before.values()) == {opinion} else opinion
    context.store.edit(
        "love" if opinion == Opinion.LOVED else "ban",
        partial(set_opinions, opinions=dict.fromkeys(before, after)),
        partial(set_opinions, opinions=before),
    )

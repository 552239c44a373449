"""Loving and banning."""

from collections.abc import Mapping, Sequence

from musrec_desktop.library.history import set_opinions
from musrec_desktop.library.tracks import Opinion
from musrec_desktop.ui.context import Context


def toggle_opinion(context: Context, ids: Sequence[int], opinion: Opinion) -> None:
    """Give all of these tracks the opinion or, if all have it, take it away."""
    held = {track.opinion for track in context.store.snapshot.catalogue.select(ids)}
    wanted: Mapping[int, int] = dict.fromkeys(ids, Opinion.NONE if held == {opinion} else opinion)
    context.store.edit_reversibly(
        "love" if opinion == Opinion.LOVED else "ban", set_opinions, wanted
    )

"""Loving and banning."""

from collections.abc import Mapping, Sequence

from musrec_desktop.library.history import set_opinions
from musrec_desktop.library.tracks import Opinion
from musrec_desktop.ui.state.context import Context


def toggle_opinion(context: Context, ids: Sequence[int], opinion: Opinion) -> None:
    """Give all of these tracks the opinion or, if all have it, take it away."""
    catalogue = context.store.snapshot.catalogue
    all_hold_it = (catalogue.numbers["opinion"][catalogue.rows_of(ids)] == opinion).all()
    wanted: Mapping[int, int] = dict.fromkeys(ids, Opinion.NONE if all_hold_it else opinion)
    context.edits.make_reversibly(
        "love" if opinion == Opinion.LOVED else "ban", set_opinions, wanted
    )

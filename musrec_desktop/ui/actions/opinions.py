"""Loving and banning."""

from collections.abc import Sequence

from musrec_desktop.library.fields import Opinion
from musrec_desktop.service import opinions
from musrec_desktop.ui.state.context import Context


def toggle_opinion(context: Context, ids: Sequence[int], opinion: Opinion) -> None:
    name = "love" if opinion == Opinion.LOVED else "ban"
    context.edits.make(name, opinions.toggle_opinion(ids, opinion))

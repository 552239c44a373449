"""Typing a query, with its fields and values completed."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from musrec_desktop.core.completion import completions
from musrec_desktop.core.snapshot import Snapshot
from musrec_desktop.core.store import Store
from musrec_desktop.library.search.prefixes import QueryError
from musrec_desktop.library.search.query import LONGEST_QUERY
from musrec_desktop.text import counted
from musrec_desktop.ui.dialogs.basic import Dialog
from musrec_desktop.ui.widgets.completing_edit import CompletingEdit
from musrec_desktop.ui.widgets.labels import Text
from musrec_desktop.ui.widgets.properties import set_properties

_HINT = "Words, or fields such as artist:low, year:90s and rating:>=4. F1 shows them all."


def query_edit(store: Store, name: str) -> CompletingEdit:
    edit = CompletingEdit(
        name, lambda text, then: store.ask(partial(completions, typed=text), then, purpose=name)
    )
    return set_properties(edit, toolTip=_HINT, maxLength=LONGEST_QUERY)


def ask_limit(parent: QWidget, store: Store, query: str, then: Callable[[str], object]) -> None:
    """Ask for a query that limits a mix or the radio. An empty one lifts the limit."""
    title = "Only tracks that match"
    dialog, edit, outcome = Dialog(parent, title), query_edit(store, title), Text(muted=True)
    set_properties(edit, text=query, placeholderText="year:90s rating:>=3 -live")

    def show(result: tuple[str, bool, str]) -> None:
        checked, is_usable, message = result
        if checked == edit.text():
            outcome.setText(message)
            dialog.accept_button.setEnabled(is_usable)

    def check() -> None:
        dialog.accept_button.setEnabled(False)
        dialog.ask(store, partial(_checked, query=edit.text()), show)

    dialog.lay_out(Text(title, scale=1.15, bold=True), edit, outcome, accept="Limit")
    edit.textChanged.connect(check)
    dialog.accepted.connect(lambda: then(edit.text().strip()))
    check()
    dialog.open()


def _checked(snapshot: Snapshot, query: str) -> tuple[str, bool, str]:
    try:
        count = int(snapshot.search(query).sum())
    except QueryError as error:
        return query, False, str(error)
    return query, count > 0, counted(count, "track")

"""A line edit with a popup of completions that are fetched asynchronously."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QEvent, QModelIndex, QStringListModel, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QCompleter,
    QLineEdit,
    QListView,
    QStyledItemDelegate,
)
from shiboken6 import isValid

from musrec_desktop.ui.widgets.properties import set_properties

Offers = Sequence[tuple[str, str]]  # each as it is shown, and the whole text if it is chosen

_CHOOSING_KEYS = Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Tab
_POPUP_KEYS = Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Escape


class CompletingEdit(QLineEdit):
    edited = Signal(str)  # by typing or completing

    def __init__(self, name: str, ask: Callable[[str, Callable[[Offers], None]], object]) -> None:
        """`ask` gets the text, and a function to call with the offers once it has them."""
        super().__init__(clearButtonEnabled=True)
        set_properties(self, accessibleName=name)
        self._ask = ask
        self.offered: dict[str, str] = {}
        self._terms = QStringListModel(self)
        self._completer = QCompleter(self._terms, self)
        self._completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self._completer.setMaxVisibleItems(8)
        popup = set_properties(QListView(), objectName="completions", accessibleName="Completions")
        self._completer.setPopup(popup)
        popup.setItemDelegate(QStyledItemDelegate(popup))  # the completer's own ignores the style
        self._completer.setWidget(self)
        self._completer.activated.connect(self._complete)
        self.textEdited.connect(self._on_edited)

    def event(self, event: QEvent) -> bool:
        """While the popup is open, give it the arrow keys, Esc, Tab and Enter before shortcuts."""
        if isinstance(event, QKeyEvent) and (popup := self._open_popup()):
            if event.type() == QEvent.Type.ShortcutOverride and event.key() in _POPUP_KEYS:
                event.accept()
                return True
            if event.type() == QEvent.Type.KeyPress and event.key() in _CHOOSING_KEYS:
                # Tab takes the first offer, and Enter only one that was chosen with the arrows.
                popup.hide()
                chosen = popup.selectionModel().selectedRows()
                if chosen or event.key() == Qt.Key.Key_Tab:
                    self._complete(list(self.offered)[chosen[0].row() if chosen else 0])
                    return True
        return super().event(event)

    def _open_popup(self) -> QAbstractItemView | None:
        popup = self._completer.popup()
        return popup if popup and popup.isVisible() else None

    def _on_edited(self, text: str) -> None:
        self.edited.emit(text)
        self._ask(text, partial(self._offer, text))

    def _offer(self, typed: str, offered: Offers) -> None:
        if not isValid(self) or typed != self.text():
            return
        if popup := self._open_popup():
            popup.setVisible(bool(offered))
        is_wanted = self.hasFocus() and self.cursorPosition() == len(typed)
        self.offered = dict(offered) if is_wanted else {}
        self._terms.setStringList(list(self.offered))
        if self.offered:
            self._completer.complete()
        if popup := self._open_popup():
            popup.setCurrentIndex(QModelIndex())

    def _complete(self, term: str) -> None:
        self.setText(self.offered[term])
        self._on_edited(self.text())

"""A line for typing a query, which completes its fields and their values."""

from functools import partial

from PySide6.QtCore import QEvent, QModelIndex, QStringListModel, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractItemView, QCompleter, QLineEdit
from shiboken6 import isValid

from musrec_desktop.service.completion import Completion, completions
from musrec_desktop.service.records import LONGEST_QUERY
from musrec_desktop.ui.state.store import Store
from musrec_desktop.ui.widgets.properties import set_properties

_HINT = "Words, or fields such as artist:low, year:90s and rating:>=4. F1 shows them all."
_CHOOSING_KEYS = Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Tab
_POPUP_KEYS = Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Escape


class QueryEdit(QLineEdit):
    edited = Signal(str)  # by typing or completing

    def __init__(self, store: Store, name: str) -> None:
        super().__init__(clearButtonEnabled=True, maxLength=LONGEST_QUERY)
        set_properties(self, accessibleName=name, toolTip=_HINT)
        self._store = store
        self.offered: list[Completion] = []
        self._terms = QStringListModel(self)
        self._completer = QCompleter(self._terms, self)
        self._completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self._completer.setMaxVisibleItems(8)
        self._completer.setWidget(self)
        self._completer.activated.connect(self._complete)
        self.textEdited.connect(self._on_edited)

    def event(self, event: QEvent) -> bool:
        """While offers are shown, keys are theirs before any shortcut's."""
        if isinstance(event, QKeyEvent) and (popup := self._open_popup()):
            if event.type() == QEvent.Type.ShortcutOverride and event.key() in _POPUP_KEYS:
                event.accept()
                return True
            if event.type() == QEvent.Type.KeyPress and event.key() in _CHOOSING_KEYS:
                # Tab takes the first offer, and Enter only one that was chosen with the arrows.
                popup.hide()
                chosen = popup.selectionModel().selectedRows()
                if chosen or event.key() == Qt.Key.Key_Tab:
                    self._complete(self.offered[chosen[0].row() if chosen else 0].term)
                    return True
        return super().event(event)

    def _open_popup(self) -> QAbstractItemView | None:
        popup = self._completer.popup() if self.offered else None
        return popup if popup and popup.isVisible() else None

    def _on_edited(self, text: str) -> None:
        self.edited.emit(text)
        self._store.ask(partial(completions, typed=text), partial(self._offer, text), purpose=self)

    def _offer(self, typed: str, offered: list[Completion]) -> None:
        if not isValid(self) or typed != self.text():
            return
        if popup := self._open_popup():
            popup.setVisible(bool(offered))
        self.offered = offered if self.hasFocus() and self.cursorPosition() == len(typed) else []
        self._terms.setStringList([offer.term for offer in self.offered])
        if self.offered:
            self._completer.complete()
        if popup := self._open_popup():
            popup.setCurrentIndex(QModelIndex())

    def _complete(self, term: str) -> None:
        self.setText(next(offer.query for offer in self.offered if offer.term == term))
        self._on_edited(self.text())

"""The Online section of Settings: what is fetched and scrobbled."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from musrec_desktop.core.online import Online
from musrec_desktop.core.settings import Setting
from musrec_desktop.core.store import Store
from musrec_desktop.online import accounts
from musrec_desktop.online.accounts import ScrobblingStatus
from musrec_desktop.online.services import (
    SCROBBLING_SERVICES,
    Purpose,
    ScrobblingService,
    titles,
)
from musrec_desktop.online.tag_coverage import tag_coverage
from musrec_desktop.ui.dialogs.sign_in import SignInDialog
from musrec_desktop.ui.dialogs.tag_service import TagServiceDialog
from musrec_desktop.ui.state.event_loop import listen
from musrec_desktop.ui.widgets.controls import button
from musrec_desktop.ui.widgets.labels import Line, Text, tooltip
from musrec_desktop.ui.widgets.layouts import column, row

Result = TypeVar("Result")

_REFUSALS_SHOWN = 10


class ScrobblingRow(QWidget):
    def __init__(self, store: Store, online: Online, service: ScrobblingService) -> None:
        super().__init__()
        self._store, self._online, self._service = store, online, service
        self.label = Line()
        self.sign_in = button("Sign in…", self._ask_to_sign_in)
        self.sign_out = button("Sign out", self._sign_out)
        self.sign_out.hide()
        self.setLayout(row(self.label, self.sign_out, self.sign_in))

    def refresh(self) -> None:
        self._store.ask(
            lambda snapshot: accounts.scrobbling_status(snapshot.library, self._service),
            _while_open(self, self._show),
        )

    def _show(self, status: ScrobblingStatus) -> None:
        self.label.setText(status.summary)
        self.label.setToolTip(tooltip("\n".join(status.refusals[-_REFUSALS_SHOWN:])))
        self.sign_in.setVisible(not status.is_signed_in)
        self.sign_out.setVisible(status.is_wanted)
        self.sign_out.setText("Sign out" if status.is_signed_in else "Stop")

    def _ask_to_sign_in(self) -> None:
        dialog = SignInDialog(self.window(), self._store, self._online, self._service)
        dialog.accepted.connect(self.refresh)
        dialog.open()

    def _sign_out(self) -> None:
        settings = self._store.settings
        sign_out = partial(accounts.sign_out, service=self._service)
        self._store.write(sign_out, lambda _: settings.reload())


class OnlineSettings(QWidget):
    def __init__(self, store: Store, online: Online) -> None:
        super().__init__()
        self._store, self._online = store, online
        self.fetching = Text()
        self.coverage = Text("Counting tags…", muted=True)
        self.coverage.setMinimumHeight(2 * self.coverage.fontMetrics().lineSpacing())
        self.choose = button("", self._ask_to_fetch)
        self.stop = button("Stop", lambda: store.settings.set(Setting.FETCHING, {}))
        self.scrobbling = {
            name: ScrobblingRow(store, online, service)
            for name, service in SCROBBLING_SERVICES.items()
        }
        fetching = row(self.fetching, self.stop, self.choose)
        fetching.setStretch(0, 1)
        self.setLayout(
            column(
                Line("Online", bold=True),
                fetching,
                self.coverage,
                *self.scrobbling.values(),
                spacing=4,
            )
        )
        listen(self, store.settings.changed, lambda _: self._show())
        store.compute(
            tag_coverage, then=_while_open(self, lambda found: self.coverage.setText(str(found)))
        )
        self._show()

    def _show(self) -> None:
        agreed = self._store.settings.get(Setting.FETCHING)
        has_similar = all(Purpose.SIMILAR in purposes for purposes in agreed.values())
        what = "tags and similar artists" if has_similar else "only tags"
        self.fetching.setText(
            f"Fetching {what} from {titles(agreed)}" if agreed else "Nothing is fetched"
        )
        self.choose.setText("Change…" if agreed else "Fetch tags…")
        self.stop.setVisible(bool(agreed))
        for scrobbling in self.scrobbling.values():
            scrobbling.refresh()

    def _ask_to_fetch(self) -> None:
        dialog = TagServiceDialog(self.window(), self._store, self._online)
        dialog.accepted.connect(self._show)
        dialog.open()


def _while_open(widget: QWidget, then: Callable[[Result], object]) -> Callable[[Result], object]:
    return lambda result: then(result) if isValid(widget) else None

"""Signing in to Last.fm, to scrobble."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QLineEdit

from musrec_desktop.errors import UserError
from musrec_desktop.library.outbox import SIGNED_IN
from musrec_desktop.online import services
from musrec_desktop.online.credentials import Credentials, load_credentials
from musrec_desktop.ui.dialogs.service import ServiceDialog
from musrec_desktop.ui.state.context import Context
from musrec_desktop.ui.widgets.labels import Text, link
from musrec_desktop.ui.widgets.properties import set_properties


class SignInDialog(ServiceDialog):
    def __init__(self, context: Context) -> None:
        super().__init__(context.window, "Sign in to Last.fm")
        self._context = context
        self._finish: Callable[[], str] | None = None
        self.key = set_properties(QLineEdit(placeholderText="API key"), accessibleName="API key")
        self.secret = set_properties(
            QLineEdit(placeholderText="Shared secret", echoMode=QLineEdit.EchoMode.Password),
            accessibleName="Shared secret",
        )
        heading = Text("Scrobble to Last.fm?", scale=1.15, bold=True)
        steps = link("Get a key and its shared secret from Last.fm", services.KEY_PAGE)
        self.lay_out(
            heading,
            Text(services.SCROBBLING_CONSENT),
            steps,
            self.key,
            self.secret,
            self.status,
            accept="Agree and sign in",
        )
        self.attempt(
            load_credentials,
            lambda stored: self.key.setText(self.key.text() or stored.api_key),
            quietly=True,
        )

    def accept(self) -> None:
        if self._finish:
            self.attempt(self._finish, self._signed_in)
        else:
            credentials = Credentials(self.key.text().strip(), self.secret.text().strip())
            self.attempt(
                partial(self._start, credentials), lambda started: self._await_approval(*started)
            )

    def _start(self, credentials: Credentials) -> tuple[str, Callable[[], str]]:
        from musrec_desktop.jobs.scrobbling import sign_in
        from musrec_desktop.online.lastfm import LastFm

        if not credentials.api_key or not credentials.api_secret:
            raise UserError("Paste both the API key and its shared secret")
        lastfm, library = LastFm(credentials), self._context.store.library
        page = lastfm.start_sign_in()

        def finish() -> str:
            approved = lastfm.finish_sign_in(page)
            sign_in(library, approved)
            return approved.username

        return page, finish

    def _await_approval(self, page: str, finish: Callable[[], str]) -> None:
        self._finish = finish
        opened = QDesktopServices.openUrl(QUrl(page))
        self.status.show_text(
            "Allow musrec on the page in your browser, then continue."
            if opened
            else f"Allow musrec at {page}"
        )
        self.accept_button.setText("Continue")

    def _signed_in(self, username: str) -> None:
        self._context.store.settings.set(SIGNED_IN, username)
        self._context.online.settings_changed()
        super().accept()

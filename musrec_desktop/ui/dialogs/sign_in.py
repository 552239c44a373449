"""Signing in to Last.fm, to scrobble."""

from functools import partial

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QLineEdit, QWidget

from musrec_desktop.service import accounts
from musrec_desktop.ui.dialogs.online import ServiceDialog
from musrec_desktop.ui.state.online import Online
from musrec_desktop.ui.state.store import Store
from musrec_desktop.ui.widgets.labels import Text, link
from musrec_desktop.ui.widgets.properties import set_properties


class SignInDialog(ServiceDialog):
    def __init__(self, parent: QWidget, store: Store, online: Online) -> None:
        super().__init__(parent, "Sign in to Last.fm")
        self._store, self._online = store, online
        self._pending: accounts.PendingSignIn | None = None
        self.key = set_properties(QLineEdit(placeholderText="API key"), accessibleName="API key")
        self.secret = set_properties(
            QLineEdit(placeholderText="Shared secret", echoMode=QLineEdit.EchoMode.Password),
            accessibleName="Shared secret",
        )
        heading = Text("Scrobble to Last.fm?", scale=1.15, bold=True)
        steps = link("Get a key and its shared secret from Last.fm", accounts.KEY_PAGE)
        self.lay_out(
            heading,
            Text(accounts.SCROBBLING_CONSENT),
            steps,
            self.key,
            self.secret,
            self.status,
            accept="Agree and sign in",
        )
        self.offer_stored_key(self.key)

    def accept(self) -> None:
        if self._pending:
            self.attempt(self._pending.finish, self._on_signed_in)
        else:
            key, secret = self.key.text().strip(), self.secret.text().strip()
            start = partial(accounts.start_sign_in, self._store.library, key, secret)
            self.attempt(start, self._await_approval)

    def _await_approval(self, pending: accounts.PendingSignIn) -> None:
        self._pending = pending
        opened = QDesktopServices.openUrl(QUrl(pending.page))
        self.status.show_text(
            "Allow musrec on the page in your browser, then continue."
            if opened
            else f"Allow musrec at {pending.page}"
        )
        self.accept_button.setText("Continue")

    def _on_signed_in(self, _: None) -> None:
        self._store.settings.reload()
        self._online.settings_changed()
        super().accept()

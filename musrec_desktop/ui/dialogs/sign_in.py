"""Signing in to a service, to scrobble."""

from functools import partial

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QLineEdit, QWidget

from musrec_desktop.core.online import Online
from musrec_desktop.core.store import Store
from musrec_desktop.online import accounts
from musrec_desktop.online.contact import CONTACT_LABEL, CONTACT_NOTE
from musrec_desktop.online.credentials import Credentials
from musrec_desktop.online.services import ScrobblingService
from musrec_desktop.ui.dialogs.online import ServiceDialog
from musrec_desktop.ui.widgets.labels import Text, link
from musrec_desktop.ui.widgets.properties import set_properties


class SignInDialog(ServiceDialog):
    def __init__(
        self, parent: QWidget, store: Store, online: Online, service: ScrobblingService
    ) -> None:
        super().__init__(parent, f"Sign in to {service.title}")
        self._store, self._online, self._service = store, online, service
        self._pending: accounts.PendingSignIn | None = None
        self.fields = {
            name: set_properties(
                QLineEdit(placeholderText=label, echoMode=QLineEdit.EchoMode.Password),
                accessibleName=label,
            )
            for name, label in service.sign_in_fields.items()
        }
        inputs: list[QWidget] = [*self.fields.values()]
        if service.needs_contact:
            self.fields["contact"] = set_properties(
                QLineEdit(placeholderText=CONTACT_LABEL),
                accessibleName=CONTACT_LABEL,
            )
            inputs += [self.fields["contact"], Text(CONTACT_NOTE, muted=True)]
        self.lay_out(
            Text(f"Scrobble to {service.title}?", scale=1.15, bold=True),
            Text(service.scrobbling_consent),
            link(service.account_link, service.account_page),
            *inputs,
            self.status,
            accept="Agree and sign in",
        )
        self.with_credentials(self._offer)

    def accept(self) -> None:
        if self._pending:
            self.attempt(self._pending.finish, self._on_signed_in)
        else:
            entered = {name: field.text().strip() for name, field in self.fields.items()}
            start = partial(accounts.start_sign_in, self._store.library, self._service, entered)
            self.attempt(start, self._await_approval)

    def _offer(self, stored: dict[str, Credentials]) -> None:
        for name, field in self.fields.items():
            field.setText(field.text() or getattr(stored[self._service.name], name))

    def _await_approval(self, pending: accounts.PendingSignIn) -> None:
        if not pending.page:
            self.attempt(pending.finish, self._on_signed_in)
            return
        self._pending = pending
        opened = QDesktopServices.openUrl(QUrl(pending.page))
        self.show_status(
            "Allow musrec on the page in your browser, then continue."
            if opened
            else f"Allow musrec at {pending.page}"
        )
        self.accept_button.setText("Continue")

    def _on_signed_in(self, _: None) -> None:
        self._store.settings.reload()
        self._online.settings_changed()
        super().accept()

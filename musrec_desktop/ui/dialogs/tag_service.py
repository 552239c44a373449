"""Asking before tags and similar artists are fetched, and taking a key or a contact address."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from musrec_desktop.core.online import Online
from musrec_desktop.core.settings import Setting
from musrec_desktop.core.store import Store
from musrec_desktop.online import accounts
from musrec_desktop.online.contact import CONTACT_LABEL, CONTACT_NOTE
from musrec_desktop.online.credentials import Credentials
from musrec_desktop.online.services import SERVICES, Service, fetching_consent
from musrec_desktop.ui.dialogs.online import ServiceDialog
from musrec_desktop.ui.widgets.labels import Text, link
from musrec_desktop.ui.widgets.layouts import column
from musrec_desktop.ui.widgets.properties import set_properties

_EXPLANATION = (
    "What other listeners tag and play makes recommendations much better than sound alone can. "
    "You can change this in Settings."
)


class ServiceChoice(QWidget):
    """A service's tick box, and under it the field for its key or for a contact address."""

    def __init__(self, service: Service) -> None:
        super().__init__()
        self.service = service
        self.box = QCheckBox(f"{service.title} {service.summary}")
        label = "API key" if service.needs_key else CONTACT_LABEL
        self.field = set_properties(
            QLineEdit(placeholderText=label), accessibleName=f"{service.title}: {label}"
        )
        hint = (
            link(service.account_link, service.account_page)
            if service.needs_key
            else Text(CONTACT_NOTE, muted=True)
        )
        self.field.textEdited.connect(lambda: self.box.setChecked(True))
        details = column(self.field, hint, spacing=4, margins=(24, 0, 0, 4))
        self.setLayout(column(self.box, details, spacing=4))

    def offer(self, stored: dict[str, Credentials]) -> None:
        own = stored[self.service.name]
        self.field.setText(
            self.field.text() or (own.api_key if self.service.needs_key else own.contact)
        )


class TagServiceDialog(ServiceDialog):
    def __init__(self, parent: QWidget, store: Store, online: Online) -> None:
        super().__init__(parent, "Fetch tags online")
        self._store, self._online = store, online
        self.choices = {name: ServiceChoice(service) for name, service in SERVICES.items()}
        self._consent = Text()
        self._in_use = store.settings.get(Setting.FETCHING)
        self.lay_out(
            Text("Use what listeners know?", scale=1.15, bold=True),
            Text(_EXPLANATION),
            *self.choices.values(),
            self._consent,
            self.status,
            accept="Agree and fetch",
            reject="Cancel" if self._in_use else "No, thanks",
        )
        self.setMinimumWidth(540)
        for name, choice in self.choices.items():
            keyless = not choice.service.needs_key
            choice.box.setChecked(name in self._in_use if self._in_use else keyless)
            choice.box.toggled.connect(self._show_choice)
            choice.field.returnPressed.connect(self.accept_button.click)
            self.with_credentials(choice.offer)
        self._show_choice()
        self.finished.connect(lambda: store.settings.set(Setting.ONLINE_OFFERED, True))
        next(iter(self.choices.values())).box.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Ignore Enter: one pressed twice to choose a folder must not give consent here."""
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)

    def accept(self) -> None:
        entered = [(choice.service, choice.field.text().strip()) for choice in self._ticked()]
        names = [service.name for service, _ in entered]
        self.attempt(partial(_save, entered), lambda _: self._agree(names))

    def _ticked(self) -> list[ServiceChoice]:
        return [choice for choice in self.choices.values() if choice.box.isChecked()]

    def _show_choice(self) -> None:
        names = [choice.service.name for choice in self._ticked()]
        self._consent.setText(fetching_consent(names))
        self._consent.setEnabled(bool(names))
        self.accept_button.setText("Agree and fetch" if names else "Fetch nothing")

    def _agree(self, names: list[str]) -> None:
        self._store.settings.set(Setting.FETCHING, accounts.full_consent(names))
        self._online.settings_changed()
        super().accept()


def offer_once(parent: QWidget, store: Store, online: Online) -> None:
    """Offer to fetch tags, unless the owner has already agreed or declined."""
    if not (store.settings.get(Setting.ONLINE_OFFERED) or store.settings.get(Setting.FETCHING)):
        TagServiceDialog(parent, store, online).open()


def _save(entered: list[tuple[Service, str]]) -> None:
    for service, text in entered:
        (accounts.save_key if service.needs_key else accounts.save_contact)(service, text)

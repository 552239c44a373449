"""Asking before tags are fetched, and getting a Last.fm key."""

from functools import partial

from PySide6.QtWidgets import QLineEdit, QRadioButton, QWidget

from musrec_desktop.service import accounts
from musrec_desktop.service.records import LASTFM, LISTENBRAINZ
from musrec_desktop.service.settings import Setting
from musrec_desktop.ui.dialogs.online import ServiceDialog
from musrec_desktop.ui.state.online import Online
from musrec_desktop.ui.state.store import Store
from musrec_desktop.ui.widgets.labels import Text, link
from musrec_desktop.ui.widgets.layouts import boxed, column
from musrec_desktop.ui.widgets.properties import set_properties


class TagServiceDialog(ServiceDialog):
    def __init__(self, parent: QWidget, store: Store, online: Online) -> None:
        super().__init__(parent, "Fetch tags online")
        self._store, self._online = store, online
        self.lastfm = QRadioButton("Last.fm: the richest tags, with a free key")
        self.listenbrainz = QRadioButton("ListenBrainz: fewer tags, and no key")
        self.key = set_properties(
            QLineEdit(placeholderText="Paste the API key here"), accessibleName="Last.fm API key"
        )
        self._consent = Text()
        steps = link("Get a key from Last.fm", accounts.KEY_PAGE)
        self._key_box = boxed(
            column(
                steps,
                Text("Any application name will do.", muted=True),
                self.key,
                spacing=4,
                margins=(24, 0, 0, 4),
            )
        )
        heading = Text("Fetch listeners' tags online?", scale=1.15, bold=True)
        self.lay_out(
            heading,
            self._consent,
            self.lastfm,
            self._key_box,
            self.listenbrainz,
            self.status,
            accept="Agree and fetch",
        )
        for choice in (self.lastfm, self.listenbrainz):
            choice.toggled.connect(self._show_choice)
        keyless = store.settings.get(Setting.TAG_SERVICE) == LISTENBRAINZ
        (self.listenbrainz if keyless else self.lastfm).setChecked(True)
        self.offer_stored_key(self.key)

    def accept(self) -> None:
        if self.lastfm.isChecked():
            self.attempt(
                partial(accounts.save_api_key, self.key.text().strip()),
                lambda _: self._agree(LASTFM),
            )
        else:
            self._agree(LISTENBRAINZ)

    def _show_choice(self) -> None:
        self._key_box.setEnabled(self.lastfm.isChecked())
        service = LASTFM if self.lastfm.isChecked() else LISTENBRAINZ
        self._consent.setText(accounts.tag_consent(service))

    def _agree(self, service: str) -> None:
        self._store.settings.set(Setting.TAG_SERVICE, service)
        self._online.settings_changed()
        super().accept()

"""Asking before tags are fetched, and getting a Last.fm key."""

from functools import partial

from PySide6.QtWidgets import QLineEdit, QRadioButton

from musrec_desktop.errors import UserError
from musrec_desktop.online import services
from musrec_desktop.online.credentials import Credentials, load_credentials, save_credentials
from musrec_desktop.ui.dialogs.service import ServiceDialog
from musrec_desktop.ui.state.context import Context
from musrec_desktop.ui.widgets.labels import Text, link
from musrec_desktop.ui.widgets.layouts import boxed, column
from musrec_desktop.ui.widgets.properties import set_properties


class TagServiceDialog(ServiceDialog):
    def __init__(self, context: Context) -> None:
        super().__init__(context.window, "Fetch tags online")
        self._context = context
        self.lastfm = QRadioButton("Last.fm: the richest tags, with a free key")
        self.listenbrainz = QRadioButton("ListenBrainz: fewer tags, and no key")
        self.key = set_properties(
            QLineEdit(placeholderText="Paste the API key here"), accessibleName="Last.fm API key"
        )
        self._consent = Text()
        steps = link("Get a key from Last.fm", services.KEY_PAGE)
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
        keyless = context.store.settings.get(services.TAG_SERVICE) == services.LISTENBRAINZ
        (self.listenbrainz if keyless else self.lastfm).setChecked(True)
        self.attempt(
            load_credentials,
            lambda stored: self.key.setText(self.key.text() or stored.api_key),
            quietly=True,
        )

    def accept(self) -> None:
        if self.lastfm.isChecked():
            self.attempt(
                partial(_check_and_save, self.key.text().strip()),
                lambda _: self._agree(services.LASTFM),
            )
        else:
            self._agree(services.LISTENBRAINZ)

    def _show_choice(self) -> None:
        self._key_box.setEnabled(self.lastfm.isChecked())
        service = services.LASTFM if self.lastfm.isChecked() else services.LISTENBRAINZ
        self._consent.setText(services.CONSENT.format(service=services.TITLES[service]))

    def _agree(self, service: str) -> None:
        self._context.store.settings.set(services.TAG_SERVICE, service)
        self._context.online.settings_changed()
        super().accept()


def _check_and_save(key: str) -> None:
    from musrec_desktop.online.lastfm import LastFm

    if not key:
        raise UserError("Paste your API key first")
    LastFm(Credentials(key)).check_key()
    if key != load_credentials().api_key:
        save_credentials(Credentials(key))

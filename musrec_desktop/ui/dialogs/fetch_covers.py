"""Asking before missing covers are fetched."""

from collections.abc import Sequence

from PySide6.QtWidgets import QLineEdit, QWidget

from musrec_desktop.core.cover_fetching import CONSENT, CoverFetching
from musrec_desktop.core.store import Store
from musrec_desktop.errors import UserError
from musrec_desktop.online.contact import CONTACT_LABEL, check_contact, contact_address
from musrec_desktop.online.credentials import load_credentials
from musrec_desktop.tags.sources import LISTENBRAINZ
from musrec_desktop.text import counted
from musrec_desktop.ui.dialogs.basic import Dialog
from musrec_desktop.ui.widgets.labels import Text
from musrec_desktop.ui.widgets.properties import set_properties

_CONTACT_NOTE = "MusicBrainz requires a contact address, which is sent with each request."


class FetchCoversDialog(Dialog):
    def __init__(
        self, window: QWidget, store: Store, fetching: CoverFetching, track_ids: Sequence[int]
    ) -> None:
        """`track_ids` has one track of each album."""
        super().__init__(window, "Fetch covers")
        self.contact = QLineEdit(placeholderText=CONTACT_LABEL)
        set_properties(self.contact, accessibleName=CONTACT_LABEL)
        self.lay_out(
            Text(f"Fetch covers for {counted(len(track_ids), 'album')}?", scale=1.15, bold=True),
            Text(CONSENT),
            self.contact,
            Text(_CONTACT_NOTE, muted=True),
            accept="Fetch",
        )
        self.contact.textChanged.connect(self._check)
        self.contact.setFocus()
        self._check()
        self.accepted.connect(lambda: fetching.start(track_ids, self.contact.text().strip()))
        self.ask(store, lambda _: contact_address(load_credentials(LISTENBRAINZ)), self._suggest)

    def _suggest(self, contact: str) -> None:
        self.contact.setText(self.contact.text() or contact)

    def _check(self) -> None:
        try:
            check_contact(contact := self.contact.text().strip())
        except UserError:
            contact = ""
        self.accept_button.setEnabled(bool(contact))

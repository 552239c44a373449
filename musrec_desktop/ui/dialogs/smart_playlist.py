"""Editing a smart playlist. Its rules and its query are kept in step."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QComboBox, QFormLayout, QLabel, QLineEdit, QWidget

from musrec_desktop.core.snapshot import Snapshot
from musrec_desktop.core.store import Store
from musrec_desktop.errors import UserError
from musrec_desktop.library.search.prefixes import QueryError
from musrec_desktop.library.search.rules import Rule, query_of, rules_of
from musrec_desktop.mixes.describe.parser import LONGEST_DESCRIPTION, parse_description
from musrec_desktop.mixes.recommender import LONGEST_MINUTES
from musrec_desktop.mixes.smart_playlists import ORDERS, smart_track_ids
from musrec_desktop.playlists.smart import SmartPlaylist
from musrec_desktop.text import counted, span
from musrec_desktop.ui.dialogs.ask_query import query_edit
from musrec_desktop.ui.dialogs.basic import Dialog
from musrec_desktop.ui.dialogs.rule_row import RuleRow
from musrec_desktop.ui.widgets.controls import button
from musrec_desktop.ui.widgets.labels import Text, caption
from musrec_desktop.ui.widgets.layouts import STRETCH, boxed, column, row
from musrec_desktop.ui.widgets.length_box import LengthBox
from musrec_desktop.ui.widgets.properties import set_properties

_NEW_RULE = Rule("artist", "contains", "")
_MOST_RULES = 12


class SmartPlaylistDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        store: Store,
        playlist: SmartPlaylist,
        save: Callable[[SmartPlaylist], object],
    ) -> None:
        title = "Edit the smart playlist" if playlist.id else "New smart playlist"
        super().__init__(parent, title)
        self._store, self._id = store, playlist.id
        self.name = QLineEdit(playlist.name, maxLength=200)
        self.query = set_properties(query_edit(store, "Query"), text=playlist.query)
        self.description = QLineEdit(playlist.description, maxLength=LONGEST_DESCRIPTION)
        self.description.setPlaceholderText("Optional, as in: calm, no vocals")
        self.order = QComboBox(maxVisibleItems=20)
        for sort, text in {"": "Natural", **ORDERS}.items():
            self.order.addItem(text, sort)
        self.order.setCurrentIndex(self.order.findData(playlist.sort))
        self.limit = LengthBox(0, 100_000, LONGEST_MINUTES)
        self.limit.show_length(playlist.most_tracks, playlist.most_minutes)
        self.outcome = Text(muted=True)
        form = self._form()
        self.lay_out(Text(title, scale=1.15, bold=True), form, self.outcome, accept="Save")
        self.setMinimumWidth(600)
        self.query.edited.connect(self._show_rules)
        for signal in (self.name.textChanged, self.query.textChanged, self.description.textChanged):
            signal.connect(self._check)
        self.order.activated.connect(self._check)
        self.limit.changed.connect(self._check)
        self.accepted.connect(lambda: save(self.playlist))
        self._show_rules()
        self._check()

    @property
    def playlist(self) -> SmartPlaylist:
        texts = (edit.text().strip() for edit in (self.name, self.query, self.description))
        name, query, description = texts
        sort = self.order.currentData()
        return SmartPlaylist(self._id, name, query, description, sort, *self.limit.length)

    def _form(self) -> QFormLayout:
        form = QFormLayout(horizontalSpacing=12, verticalSpacing=10)
        fields = {
            "Name": self.name,
            "Query": self.query,
            "Description": self.description,
            "Order": self.order,
            "Limit": self.limit,
        }
        for title, field in fields.items():
            label = set_properties(QLabel(title), minimumHeight=self.order.sizeHint().height())
            label.setBuddy(field)
            form.addRow(label, boxed(row(field, STRETCH)) if field is self.limit else field)
        form.insertRow(1, self._rule_editor())
        return form

    def _rule_editor(self) -> QWidget:
        self.rows: list[RuleRow] = []
        self.joint = set_properties(QComboBox(), accessibleName="How many rules must match")
        self.joint.addItems(["all", "any"])
        self.joint.activated.connect(self._write_query)
        self._rows = column(spacing=6)
        self.add_rule = button("Add a rule", partial(self._add_row, _NEW_RULE), "plus")
        heading = row(caption("Match"), self.joint, caption("of these"), STRETCH, self.add_rule)
        self._rules = boxed(column(heading, self._rows))
        return self._rules

    def _show_rules(self) -> None:
        try:
            simple = rules_of(self.query.text())
        except QueryError:
            simple = None
        rules, any_of = simple if simple and len(simple[0]) <= _MOST_RULES else (None, False)
        self._rules.setEnabled(rules is not None)  # the query says more than rules can
        self.joint.setCurrentIndex(any_of)
        while self.rows:
            self._drop_row(self.rows[-1])
        for rule in [] if rules is None else rules or [_NEW_RULE]:
            self._add_row(rule)

    def _add_row(self, rule: Rule) -> None:
        self.rows.append(added := RuleRow(self._store, rule))
        added.changed.connect(self._write_query)
        added.removed.connect(partial(self._drop_row, added))
        added.removed.connect(self._write_query)
        self._rows.addWidget(added)
        self.add_rule.setEnabled(len(self.rows) < _MOST_RULES)

    def _drop_row(self, dropped: RuleRow) -> None:
        self.rows.remove(dropped)
        dropped.hide()
        dropped.deleteLater()
        self.add_rule.setEnabled(True)

    def _write_query(self) -> None:
        rules = [shown.rule for shown in self.rows]
        self.query.setText(query_of(rules, any_of=bool(self.joint.currentIndex())))

    def _check(self) -> None:
        self.accept_button.setEnabled(False)
        show = self.while_open(partial(self._show_outcome, self.playlist))
        self._store.ask(partial(_outcome, playlist=self.playlist), show, purpose=self)

    def _show_outcome(self, checked: SmartPlaylist, outcome: tuple[bool, str]) -> None:
        if checked == self.playlist:
            self.accept_button.setEnabled(outcome[0] and bool(checked.name))
            self.outcome.setText(outcome[1])


def _outcome(snapshot: Snapshot, playlist: SmartPlaylist) -> tuple[bool, str]:
    """Whether the playlist can be saved, with a summary of its tracks or else the error."""
    recommender, catalogue = snapshot.recommender(), snapshot.catalogue
    try:
        ids = smart_track_ids(playlist, snapshot.search, recommender)
    except UserError as error:
        return False, str(error)
    seconds = float(catalogue.numbers["duration"][catalogue.rows_of(ids)].sum())
    parts = [counted(len(ids), "track"), span(seconds)] if len(ids) else ["No tracks at present"]
    if playlist.description and recommender:
        description = parse_description(recommender, playlist.description)
        parts += [str(description), *description.remarks]
    return True, " · ".join(parts)

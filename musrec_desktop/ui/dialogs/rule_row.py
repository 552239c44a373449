"""One rule of a smart playlist: a field, an operator and a value."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QWidget

from musrec_desktop.core.completion import values_for
from musrec_desktop.core.store import Store
from musrec_desktop.library.search.prefixes import PREFIXES
from musrec_desktop.library.search.rules import Rule, operators
from musrec_desktop.ui.widgets.completing_edit import CompletingEdit, Offers
from musrec_desktop.ui.widgets.controls import action, icon_button
from musrec_desktop.ui.widgets.layouts import row
from musrec_desktop.ui.widgets.properties import set_properties


class RuleRow(QWidget):
    changed = Signal()
    removed = Signal()

    def __init__(self, store: Store, rule: Rule) -> None:
        super().__init__()
        self._store = store
        self.field = set_properties(QComboBox(maxVisibleItems=30), accessibleName="Field")
        self.field.addItem("Any text", "")
        for name, prefix in PREFIXES.items():
            self.field.addItem(prefix.title, name)
        self.operator = set_properties(QComboBox(), accessibleName="Comparison", minimumWidth=160)
        self.value = set_properties(CompletingEdit("Value", self._ask_values), maxLength=200)
        self.field.setCurrentIndex(self.field.findData(rule.prefix))
        self._show_field()
        self.operator.setCurrentText(rule.operator)
        self.value.setText(rule.value)
        remove = icon_button(action(self, "Remove this rule", self.removed.emit, "x"), 14)
        self.setLayout(row(self.field, self.operator, self.value, remove, spacing=6))
        self.field.activated.connect(self._on_field_chosen)
        self.operator.activated.connect(self.changed)
        self.value.textChanged.connect(self.changed)

    @property
    def rule(self) -> Rule:
        return Rule(self.field.currentData(), self.operator.currentText(), self.value.text())

    def _show_field(self) -> None:
        self.operator.clear()
        self.operator.addItems(list(operators(self.field.currentData())))
        examples = PREFIXES[name].examples if (name := self.field.currentData()) else ()
        self.value.setPlaceholderText(", ".join(dict.fromkeys(map(_bare, examples))))

    def _on_field_chosen(self) -> None:
        self._show_field()
        prefix = PREFIXES.get(self.field.currentData())
        self.value.setText("yes" if prefix and prefix.is_yes_or_no else "")
        self.value.setFocus()
        self.changed.emit()

    def _ask_values(self, typed: str, then: Callable[[Offers], None]) -> None:
        prefix = self.field.currentData()
        self._store.ask(
            lambda snapshot: values_for(snapshot, prefix, typed),
            lambda values: then([(one, one) for one in values if one == _bare(one) != typed]),
            purpose=self,
        )


def _bare(example: str) -> str:
    """An example value without the operator and quotes that it has in a query."""
    return example.strip('<>="')

"""The box for a description, and chips that show and adjust what was understood."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from musrec_desktop.mixes.describe.criteria import Criterion, Description, Kind
from musrec_desktop.mixes.describe.quantities import USUAL_LENGTHS
from musrec_desktop.mixes.flow import Shape
from musrec_desktop.ui.actions.describe import DescribeActions
from musrec_desktop.ui.components.describe_box import DescribeBox, MoodButtons
from musrec_desktop.ui.routes import Page
from musrec_desktop.ui.state.navigator import Navigator
from musrec_desktop.ui.widgets.chips import LinkChip, RemovableChip
from musrec_desktop.ui.widgets.controls import button, popup_menu
from musrec_desktop.ui.widgets.flow import Flow
from musrec_desktop.ui.widgets.labels import Text, menu_text
from musrec_desktop.ui.widgets.layouts import column, row

_ADDITIONS = [(Kind.LENGTH, "Length…", USUAL_LENGTHS), (Kind.SHAPE, "Energy shape…", tuple(Shape))]


class DescribeBar(QWidget):
    def __init__(self, navigator: Navigator, actions: DescribeActions) -> None:
        super().__init__()
        self._navigator, self._actions = navigator, actions
        self._description = Description()
        self.box, self.chips, self.remarks = DescribeBox(actions), Flow(), Text(muted=True)
        self.moods = MoodButtons(actions)
        self.vary = button("Another", actions.vary, "arrow-clockwise")
        self.vary.setToolTip("Another mix for the same words")
        self.setLayout(column(row(self.box, self.vary), self.chips, self.remarks, self.moods))
        navigator.moved.connect(self._on_moved)
        self._on_moved()

    def show_description(self, description: Description, remarks: Sequence[str]) -> None:
        self.remarks.show_text(" ".join(remarks))
        self.vary.setVisible(bool(description.criteria))
        self.moods.setVisible(not description.criteria)
        if description != self._description:
            self._description = description
            chips: list[QWidget] = list(map(self._chip, description.criteria))
            chips += [
                LinkChip(
                    f"or {label}?", partial(self._actions.reword, text), hint=f"Ask for: {text}"
                )
                for label, text in description.other_readings
            ]
            chips += [
                self._adder(title, labels)
                for kind, title, labels in _ADDITIONS
                if description.criteria and not description.of_kind(kind)
            ]
            self.chips.show_widgets(chips)

    def _on_moved(self) -> None:
        route = self._navigator.route
        self.setVisible(route.page is Page.DESCRIBE)
        if route.page is Page.DESCRIBE:
            self.box.setText(route.name)
            if not route.name:
                self.show_description(Description(), [])
                self.box.setFocus()

    def _chip(self, criterion: Criterion) -> QWidget:
        remove = partial(self._reword, criterion, "")

        def adjust() -> None:
            menu = self._menu_under(chip, criterion, criterion.variants())
            menu.addSeparator()
            menu.addAction("Remove", remove)

        chip = RemovableChip(criterion.label, adjust, remove, hint="Click to adjust")
        return chip

    def _adder(self, title: str, labels: Sequence[str]) -> QWidget:
        link: LinkChip = LinkChip(title, lambda: self._menu_under(link, None, labels))
        return link

    def _menu_under(self, chip: QWidget, old: Criterion | None, labels: Sequence[str]) -> QMenu:
        menu = popup_menu(self)
        for label in labels:
            menu.addAction(menu_text(label), partial(self._reword, old, label))
        menu.popup(chip.mapToGlobal(chip.rect().bottomLeft()))
        return menu

    def _reword(self, criterion: Criterion | None, label: str) -> None:
        self._actions.reword(self._description.reworded(criterion, label))

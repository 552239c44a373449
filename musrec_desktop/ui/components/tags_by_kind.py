"""A track's tags, in a row for each kind."""

from collections.abc import Sequence

from PySide6.QtWidgets import QFormLayout, QWidget

from musrec_desktop.tags.merging import Tag
from musrec_desktop.ui.actions.tags import TagActions
from musrec_desktop.ui.components.tag_chip import TagChip
from musrec_desktop.ui.listings.track_details import KIND_TITLES
from musrec_desktop.ui.widgets import theme
from musrec_desktop.ui.widgets.flow import Flow
from musrec_desktop.ui.widgets.labels import caption


class TagsByKind(QWidget):
    def __init__(self, actions: TagActions) -> None:
        super().__init__()
        self._actions = actions
        self._shown: tuple[int, Sequence[Tag]] = 0, ()
        self.rows = {kind: Flow() for kind in KIND_TITLES}
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 0, 0)
        self._form.setHorizontalSpacing(10)
        self._form.setVerticalSpacing(6)
        for kind, chips in self.rows.items():
            title = caption(KIND_TITLES[kind])
            title.setFont(theme.font(0.88))
            title.setFixedHeight(title.minimumHeight())
            self._form.addRow(title, chips)
            self._form.setRowVisible(chips, False)

    @property
    def widgets(self) -> list[QWidget]:
        return [chip for chips in self.rows.values() for chip in chips.widgets]

    def show_tags(self, track_id: int, tags: Sequence[Tag]) -> None:
        if (track_id, tags) != self._shown:
            self._shown = track_id, tags
            for kind, chips in self.rows.items():
                chips.show_widgets(
                    [TagChip(self._actions, tag, track_id) for tag in tags if tag.kind == kind]
                )
                self._form.setRowVisible(chips, bool(chips.widgets))

"""An input for a length, in tracks or in minutes."""

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QComboBox, QSpinBox, QWidget

from musrec_desktop.ui.widgets.layouts import row
from musrec_desktop.ui.widgets.properties import set_properties

_DEFAULT_TRACKS = 25
_DEFAULT_MINUTES = 60


class LengthBox(QWidget):
    changed = Signal()  # by the user

    def __init__(self, least: int, most_tracks: int, most_minutes: int) -> None:
        """If `least` is 0, that stands for no limit."""
        super().__init__()
        self._most = most_tracks, most_minutes
        self.amount = set_properties(
            QSpinBox(minimum=least, maximum=max(self._most)),
            accessibleName="Length",
            keyboardTracking=False,
            specialValueText="" if least else "None",
        )
        self.amount.setFixedWidth(self.amount.sizeHint().width())
        self.unit = set_properties(QComboBox(), accessibleName="Unit of length")
        self.unit.addItems(["tracks", "minutes"])
        self.unit.view().setAccessibleName("Units")
        self.amount.setFixedHeight(self.unit.sizeHint().height())
        self.setLayout(row(self.amount, self.unit, spacing=4))
        self.amount.valueChanged.connect(self.changed)
        self.unit.currentIndexChanged.connect(self._on_unit_chosen)

    @property
    def length(self) -> tuple[int, int]:
        """The length as (tracks, minutes), of which one is 0."""
        return (0, self.amount.value()) if self.unit.currentIndex() else (self.amount.value(), 0)

    def show_length(self, tracks: int, minutes: int) -> None:
        with QSignalBlocker(self.amount), QSignalBlocker(self.unit):
            self.unit.setCurrentIndex(bool(minutes))
            self.amount.setMaximum(self._most[bool(minutes)])
            self.amount.setSingleStep(5 if minutes else 1)
            self.amount.setValue(minutes or tracks)

    def _on_unit_chosen(self, in_minutes: int) -> None:
        self.show_length(_DEFAULT_TRACKS, _DEFAULT_MINUTES if in_minutes else 0)
        self.changed.emit()

"""The equaliser: ten sliders, presets, and a correction for headphones."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF, QSignalBlocker, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QPolygonF, QResizeEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QSlider, QWidget

from musrec_desktop.core.settings import Setting
from musrec_desktop.core.store import Store
from musrec_desktop.errors import describe
from musrec_desktop.playback.autoeq import read_correction
from musrec_desktop.playback.equaliser import BANDS, FREQUENCIES, MAX_BAND_DB, PRESETS, Equaliser
from musrec_desktop.runtime.executor import SerialExecutor
from musrec_desktop.ui.dialogs.basic import Dialog
from musrec_desktop.ui.dialogs.choose_path import choose_file
from musrec_desktop.ui.state.event_loop import listen
from musrec_desktop.ui.widgets import theme
from musrec_desktop.ui.widgets.controls import button
from musrec_desktop.ui.widgets.labels import Line, Text, caption
from musrec_desktop.ui.widgets.layouts import STRETCH, column, row, rule
from musrec_desktop.ui.widgets.painting import CENTRE, draw_line
from musrec_desktop.ui.widgets.properties import set_properties

_FILE_FILTER = "AutoEq files (*.txt);;All files (*)"
_NO_HEADPHONES = "Get a file for your model from autoeq.app"
_PLOT_HEIGHT_PX = 230
_HANDLE_PX = 14  # as in the style sheet


class EqualiserDialog(Dialog):
    """Every change is heard at once, and turns the equaliser on."""

    def __init__(self, parent: QWidget, store: Store) -> None:
        super().__init__(parent, "Equaliser")
        self._settings, self._reading = store.settings, SerialExecutor(store.main)
        self.switch = QCheckBox("On")
        self.switch.clicked.connect(lambda is_on: self._change(is_on=is_on))
        self.presets = set_properties(
            QComboBox(placeholderText="Custom", maxVisibleItems=20), accessibleName="Preset"
        )
        self.presets.addItems(list(PRESETS))
        self.presets.textActivated.connect(lambda name: self._change(bands=PRESETS[name]))
        self.plot = ResponsePlot()
        for slider in self.plot.sliders:
            slider.valueChanged.connect(self._on_slid)
        self.headroom, self.headphones = Line(scale=0.9, muted=True), Line(muted=True)
        self.problem = set_properties(Text(), objectName="warning", visible=False)
        choose = partial(choose_file, self, "Open an AutoEq file", _FILE_FILTER, self._read)
        self.open_file = button("Open an AutoEq file…", choose, "headphones")
        self.remove = button("Remove", self._remove_correction)
        correction = row(
            column(Line("Headphone correction", bold=True), self.headphones, spacing=2),
            self.remove,
            self.open_file,
        )
        correction.setStretch(0, 1)
        top = row(self.switch, STRETCH, caption("Preset"), self.presets)
        self.lay_out(
            top, self.plot, self.headroom, rule(), correction, self.problem, reject="Close"
        )
        self.setMinimumWidth(600)
        self.finished.connect(lambda: self._reading.close())
        listen(self, store.settings.changed, lambda _: self._show())
        self._show()

    @property
    def _equaliser(self) -> Equaliser:
        return Equaliser(**self._settings.get(Setting.EQUALISER))

    def _change(self, *, is_on: bool = True, **changes: Any) -> None:
        changed = self._equaliser._replace(is_on=is_on, **changes)
        self._settings.set(Setting.EQUALISER, changed.saved())

    def _on_slid(self) -> None:
        self._change(bands=[slider.value() for slider in self.plot.sliders])

    def _remove_correction(self) -> None:
        self._change(headphones="", correction=(), is_on=self._equaliser.is_on)

    def _read(self, path: Path) -> None:
        def use(found: tuple[str, list[float]]) -> None:
            self._change(headphones=found[0], correction=found[1])

        def refuse(error: Exception) -> None:
            self.problem.show_text(f"{describe(error)}.")
            self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))

        self.problem.hide()
        read = partial(read_correction, path)
        self._reading.run(read, self.while_open(use), on_error=self.while_open(refuse))

    def _show(self) -> None:
        equaliser = self._equaliser
        self.switch.setChecked(equaliser.is_on)
        presets, bands = list(PRESETS.values()), tuple(equaliser.bands)
        self.presets.setCurrentIndex(presets.index(bands) if bands in presets else -1)
        self.plot.show_equaliser(equaliser)
        self.headphones.setText(equaliser.headphones or _NO_HEADPHONES)
        self.remove.setVisible(bool(equaliser.correction))
        lowered = round(equaliser.headroom(), 1) if equaliser.is_on else 0
        self.headroom.setText(
            f"Everything plays {lowered:g} dB lower, so that nothing clips." if lowered else ""
        )


class ResponsePlot(QWidget):
    """The sliders, over a plot of the whole response."""

    def __init__(self) -> None:
        super().__init__()
        self.setMinimumHeight(_PLOT_HEIGHT_PX)
        self._equaliser = Equaliser()
        self.sliders = [
            set_properties(
                QSlider(Qt.Orientation.Vertical, self),
                accessibleName=f"{_band_name(hertz)} Hz",
                minimum=-MAX_BAND_DB,
                maximum=MAX_BAND_DB,
                pageStep=3,
            )
            for hertz in BANDS
        ]

    def show_equaliser(self, equaliser: Equaliser) -> None:
        self._equaliser = equaliser
        for slider, gain in zip(self.sliders, equaliser.bands, strict=True):
            with QSignalBlocker(slider):
                slider.setValue(gain)
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        for number, slider in enumerate(self.sliders):
            slider.setGeometry(self._band_area(number))

    def paintEvent(self, event: QPaintEvent) -> None:
        line = self.fontMetrics().height()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(theme.font(0.9))
            for number, gain in enumerate(self._equaliser.bands):
                area = self._band_area(number).adjusted(-12, 0, 12, 0)
                above = QRect(area.x(), 0, area.width(), line)
                text = f"{gain:+} dB".replace("-", "\u2212") if gain else "0"
                draw_line(painter, above, text, "text" if gain else "muted", CENTRE)
                below = above.translated(0, self.height() - line)
                draw_line(painter, below, _band_name(BANDS[number]), "muted", CENTRE)
            self._draw_curve(painter)

    def _draw_curve(self, painter: QPainter) -> None:
        area, middle = self._band_area(0), self.height() / 2
        painter.setClipRect(0, area.top(), self.width(), area.height())
        painter.fillRect(QRectF(0, middle - 0.5, self.width(), 1), theme.COLOURS["line"])
        xs = (np.log2(FREQUENCIES / BANDS[0]) + 0.5) * self.width() / len(BANDS)
        ys = middle - self._equaliser.curve() / MAX_BAND_DB * (area.height() - _HANDLE_PX) / 2
        points = list(map(QPointF, xs.tolist(), ys.tolist()))
        colour = theme.COLOURS["accent" if self._equaliser.is_on else "faint"]
        fill = QColor(colour)
        fill.setAlpha(40)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(fill)
        painter.drawPolygon(QPolygonF([QPointF(xs[0], middle), *points, QPointF(xs[-1], middle)]))
        painter.setPen(QPen(colour, 2))
        painter.drawPolyline(QPolygonF(points))

    def _band_area(self, number: int) -> QRect:
        margin = self.fontMetrics().height() + 6
        centre = round((number + 0.5) * self.width() / len(BANDS))
        return QRect(centre - 15, margin, 30, self.height() - 2 * margin)


def _band_name(hertz: float) -> str:
    return f"{hertz / 1000:g}k" if hertz >= 1000 else str(int(hertz))

"""A chip for a tag: a click browses it, and on one track the owner can accept or reject it."""

from functools import partial

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QMenu

from musrec_desktop.service.places import Route
from musrec_desktop.service.radio import Station
from musrec_desktop.service.recommender import INFERRED
from musrec_desktop.service.tag_origins import origin
from musrec_desktop.tags.merging import OWNER, Tag
from musrec_desktop.ui.actions import tag_editing
from musrec_desktop.ui.state.context import Context
from musrec_desktop.ui.widgets import icons
from musrec_desktop.ui.widgets.chips import Chip
from musrec_desktop.ui.widgets.controls import popup_menu

_MARK = 18


class TagChip(Chip):
    def __init__(self, context: Context, tag: Tag, track_id: int | None = None) -> None:
        strength = tag.weight if tag.source == INFERRED else None
        super().__init__(
            tag.name,
            partial(context.navigator.go, Route("tag", tag.name)),
            strength=strength,
            hint=origin(tag),
        )
        self._context, self._tag, self._track_id = context, tag, track_id
        self._judged = strength is not None and track_id is not None
        if tag.doubted:
            self.solid_colours = "raised", "muted"

    def marks(self) -> dict[bool, QRect]:
        """Where a click accepts, and where it rejects."""
        reject = QRect(self.width() - _MARK - 4, 0, _MARK, self.height())
        return {True: reject.translated(-_MARK, 0), False: reject} if self._judged else {}

    def figure_width(self) -> int:
        return (
            max(super().figure_width(), 2 * _MARK - 4) if self._judged else super().figure_width()
        )

    def draw_figure(self, painter: QPainter, area: QRect) -> None:
        if not self._judged or not (self.underMouse() or self.hasFocus()):
            super().draw_figure(painter, area)
            return
        for accepted, mark in self.marks().items():
            icons.icon("check-bold" if accepted else "x-bold", "accent").paint(
                painter, mark.adjusted(2, 0, -2, 0)
            )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        hit = [
            accepted
            for accepted, mark in self.marks().items()
            if mark.contains(event.position().toPoint())
        ]
        if hit and event.button() == Qt.MouseButton.LeftButton:
            self._judge(hit[0])
        else:
            super().mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu().popup(event.globalPos())

    def menu(self) -> QMenu:
        context, name, menu = self._context, self._tag.name, popup_menu(self._context.window)
        if self._track_id is not None:
            judge = partial(tag_editing.judge, context, [self._track_id], name)
            if self._tag.source != OWNER:
                menu.addAction("Right for this track", partial(judge, True))
            menu.addAction("Wrong for this track", partial(judge, False))
            if self._tag.source == INFERRED:
                menu.addAction(
                    "Show what it was learned from",
                    partial(context.navigator.go, Route("teachers", name, (self._track_id,))),
                )
            menu.addSeparator()
        menu.addAction(
            "Start radio from this tag", partial(context.radio.start, Station(name, tag=name))
        )
        menu.addAction(
            "Hide this tag everywhere", partial(tag_editing.set_hidden, context, name, True)
        )
        return menu

    def _judge(self, accepted: bool) -> None:
        if self._track_id is not None:
            tag_editing.judge(self._context, [self._track_id], self._tag.name, accepted)

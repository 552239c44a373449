"""A chip for a tag: a click browses it, and on one track the owner can accept or reject it."""

from functools import partial

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QMenu

from musrec_desktop.mixes.recommender import GUESSED_SOURCES, INFERRED
from musrec_desktop.tags.guide import GUIDE
from musrec_desktop.tags.merging import FILE, OWNER, Tag
from musrec_desktop.tags.sources import IMPORTED, LASTFM, LISTENBRAINZ
from musrec_desktop.ui.actions.tags import TagActions
from musrec_desktop.ui.widgets import icons
from musrec_desktop.ui.widgets.chips import Chip
from musrec_desktop.ui.widgets.controls import popup_menu

_MARK_WIDTH_PX = 18
_ORIGINS = {
    FILE: "The genre in this file",
    OWNER: "Your own tag",
    IMPORTED: "Imported from a CSV file, for this {scope}",
    LASTFM: "From Last.fm's listeners, for this {scope}",
    LISTENBRAINZ: "From MusicBrainz's editors, for this {scope}",
    GUIDE: "From the built-in guide to artists, which is model-labelled",
    INFERRED: "Inferred from the sound",
}


class TagChip(Chip):
    def __init__(self, actions: TagActions, tag: Tag, track_id: int | None = None) -> None:
        strength = tag.weight if tag.source in GUESSED_SOURCES else None
        super().__init__(
            tag.name, partial(actions.browse, tag.name), strength=strength, hint=_origin(tag)
        )
        self._actions, self._tag, self._track_id = actions, tag, track_id
        self._can_be_judged = strength is not None and track_id is not None
        if tag.doubted:
            self.solid_colours = "raised", "muted"

    def marks(self) -> dict[bool, QRect]:
        """The areas of the tick (True) and the cross (False), if the tag can be judged."""
        reject = QRect(self.width() - _MARK_WIDTH_PX - 4, 0, _MARK_WIDTH_PX, self.height())
        return (
            {True: reject.translated(-_MARK_WIDTH_PX, 0), False: reject}
            if self._can_be_judged
            else {}
        )

    def figure_width(self) -> int:
        return (
            max(super().figure_width(), 2 * _MARK_WIDTH_PX - 4)
            if self._can_be_judged
            else super().figure_width()
        )

    def draw_figure(self, painter: QPainter, area: QRect) -> None:
        if not self._can_be_judged or not (self.underMouse() or self.hasFocus()):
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
        actions, name, menu = self._actions, self._tag.name, popup_menu(self.window())
        if self._track_id is not None:
            judge = partial(actions.judge, [self._track_id], name)
            if self._tag.source != OWNER:
                menu.addAction("Right for this track", partial(judge, True))
            menu.addAction("Wrong for this track", partial(judge, False))
            if self._tag.source == INFERRED:
                menu.addAction(
                    "Show what it was learned from",
                    partial(actions.show_examples, name, self._track_id),
                )
            menu.addSeparator()
        menu.addAction("Start radio from this tag", partial(actions.start_radio, name))
        menu.addAction("Rename or merge…", partial(actions.ask_to_rename, name))
        menu.addAction("Hide this tag everywhere", partial(actions.hide, name))
        return menu

    def _judge(self, accepted: bool) -> None:
        if self._track_id is not None:
            self._actions.judge([self._track_id], self._tag.name, accepted)


def _origin(tag: Tag) -> str:
    text = _ORIGINS.get(tag.source, "Known for many of these tracks").format(scope=tag.scope)
    doubt = "\nThe track does not sound like it, so it counts for little." if tag.doubted else ""
    return f"{tag.name}\n{text}. Strength {tag.weight:.0f}%.{doubt}"

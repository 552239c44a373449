"""The current route, with back and forward."""

from PySide6.QtCore import QObject, Signal

from musrec_desktop.ui.routes import Page, Route


class Navigator(QObject):
    moved = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._history, self._at = [Route(Page.TRACKS)], 0

    @property
    def route(self) -> Route:
        return self._history[self._at]

    def go(self, route: Route) -> None:
        if route != self.route:
            self._history[self._at + 1 :] = [route]
            self._at += 1
        self.moved.emit()

    def amend(self, route: Route) -> None:
        """Change the current route without adding a step to go back through."""
        self._history[self._at] = route
        self.moved.emit()

    def can_step(self, direction: int) -> bool:
        return 0 <= self._at + direction < len(self._history)

    def step(self, direction: int) -> None:
        if self.can_step(direction):
            self._at += direction
            self.moved.emit()

"""Where the window is, with back and forward."""

from PySide6.QtCore import QObject, Signal

from musrec_desktop.service.places import Route


class Navigator(QObject):
    moved = Signal()

    def __init__(self, parent: QObject, start: Route) -> None:
        super().__init__(parent)
        self._trail, self._at = [start], 0

    @property
    def route(self) -> Route:
        return self._trail[self._at]

    def go(self, route: Route) -> None:
        if route != self.route:
            self._trail[self._at + 1 :] = [route]
            self._at += 1
        self.moved.emit()

    def amend(self, route: Route) -> None:
        """Change the current place without adding a step to go back through."""
        self._trail[self._at] = route
        self.moved.emit()

    def can_step(self, direction: int) -> bool:
        return 0 <= self._at + direction < len(self._trail)

    def step(self, direction: int) -> None:
        if self.can_step(direction):
            self._at += direction
            self.moved.emit()

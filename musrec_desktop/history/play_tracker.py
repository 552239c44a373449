"""Telling a play from a skip while a track plays."""

import time

from musrec_desktop.history.listening import PLAYED_AFTER_SECONDS, Listen

_LONGEST_TICK_MS = 2000  # a larger step of the position is a seek, not listening


class PlayTracker:
    """Follows one track. It has been played after half its length or four minutes."""

    def __init__(self, track_id: int, start_ms: int, *, chosen: bool) -> None:
        self._skip: Listen | None = Listen(track_id, int(time.time()), False, chosen)
        self.position_ms, self.heard_ms = start_ms, 0

    def advance(self, position_ms: int, duration_ms: int) -> Listen | None:
        """Note the position. Returns the play, once, as soon as enough has been heard."""
        step, self.position_ms = position_ms - self.position_ms, position_ms
        if 0 < step < _LONGEST_TICK_MS:
            self.heard_ms += step
        if duration_ms > 0 and self.heard_ms >= min(duration_ms / 2, 1000 * PLAYED_AFTER_SECONDS):
            return (listen := self.leave()) and listen._replace(played=True)
        return None

    def leave(self) -> Listen | None:
        """Note that the track was left. Returns a skip, unless it has counted already."""
        listen, self._skip = self._skip, None
        return listen

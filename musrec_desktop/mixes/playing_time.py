"""Choosing tracks so that they add up to a length of time."""

from collections.abc import Iterable

import numpy as np

from musrec_desktop.arrays import Flags, Floats, Ints

_TOLERANCE = 0.028  # of the length
_CLOSE_SECONDS = 30  # aimed for first, where the tolerance is wider
_UNEVENNESS = 0.15  # how far the tracks to come may differ from the usual length, as a share
_TRACKS_FORESEEN = 40
_ENDING_SECONDS = 900  # the end of a list, where tracks may be passed over


class PlayingTime:
    """The time that is left to fill."""

    def __init__(self, seconds: float, durations: Floats) -> None:
        self.left, self._slack = float(seconds), int(_TOLERANCE * seconds)
        self._close = min(self._slack, _CLOSE_SECONDS)
        self._durations = durations
        self._seconds = np.rint(durations).astype(np.int64)
        self.usual_count = 1 + int(seconds * len(durations) / max(1, self._seconds.sum()))

    @property
    def is_filled(self) -> bool:
        return self.left <= self._close

    def spend(self, row: int) -> None:
        self.left -= float(self._durations[row])

    def fitting(self, allowed: Flags, shortlist: Ints) -> Flags:
        """The allowed tracks after which the first of the shortlist can still end on time.

        If there is none, those that bring the end nearer without passing it by too much.
        """
        left = round(self.left)
        spare = shortlist[allowed[shortlist]][:_TRACKS_FORESEEN]
        if len(spare) < _TRACKS_FORESEEN or left < self._seconds[spare].sum() / 2:
            for slack in (self._close, self._slack):
                if (fitting := allowed & self._ending_on_time(spare, left, slack)).any():
                    return fitting
        return allowed & (self._seconds <= min(left + self._slack, 2 * left))

    def mistiming(self, to_follow: int, usual: float) -> Floats:
        """A cost for each track: 0 if it leaves time for `to_follow` usual ones, else over 1."""
        leeway = self._slack + _UNEVENNESS * usual * to_follow
        excess = np.abs(self.left - usual * to_follow - self._durations) - leeway
        return np.where(excess > 0, 1 + excess / usual, np.float32(0))

    def _ending_on_time(self, spare: Ints, left: int, slack: int) -> Flags:
        end, seconds = left + slack, self._seconds[spare].tolist()
        sums = _near_sums(seconds, end, slack).to_bytes(end // 8 + 1, "little")
        is_near_sum = np.unpackbits(np.frombuffer(sums, np.uint8), bitorder="little")[: end + 1]
        on_time = np.append(is_near_sum[::-1], 0).astype(bool).take(self._seconds, mode="clip")
        for at, row in enumerate(spare):  # a track cannot also follow itself
            if on_time[row]:
                others = seconds[:at] + seconds[at + 1 :]
                on_time[row] = _near_sums(others, end, slack) >> end - seconds[at] & 1
        return on_time


Length = int | PlayingTime  # of a list; a number counts tracks


def track_count(length: Length) -> int:
    """The number of tracks in a list of this length; for a playing time, an estimate."""
    return length.usual_count if isinstance(length, PlayingTime) else length


def filled_in_order(durations: Floats, seconds: float) -> Ints:
    """The positions of the first tracks; the last few may pass over others to end on time."""
    count = int(np.cumsum(durations).searchsorted(seconds - _ENDING_SECONDS))
    following = durations[count : count + 4 * _TRACKS_FORESEEN]
    time, allowed = PlayingTime(seconds, following), np.ones(len(following), bool)
    time.left -= float(durations[:count].sum())
    while not time.is_filled and (fitting := time.fitting(allowed, np.arange(len(allowed)))).any():
        allowed[row := int(fitting.argmax())] = False
        time.spend(row)
    return np.append(np.arange(count), count + np.flatnonzero(~allowed))


def _near_sums(seconds: Iterable[int], end: int, slack: int) -> int:
    """Subset sum: bit n, up to `end`, is set if some add up to between n - 2 slack and n."""
    kept, sums = (2 << end) - 1, (2 << 2 * slack) - 1
    for length in seconds:
        sums |= sums << length & kept
    return sums & kept

"""What the owner listened to in a month, a year or all time, imported history included."""

import calendar
import time
from typing import NamedTuple

import numpy as np

from musrec_desktop.arrays import Floats, Ints, ranges
from musrec_desktop.library.database import Library
from musrec_desktop.library.search.catalogue import Catalogue
from musrec_desktop.library.stand_ins import final_links

_EARLIEST = calendar.timegm((2000, 1, 1, 0, 0, 0))  # an earlier date stands for an unknown one
_HOUR_SECONDS = 3600
_DAY_SECONDS = 86_400
_MAX_MONTHS_CHARTED = 36  # a longer history is charted by year
# One string is read many times as fast as a row for each play.
_PLAYS = """
SELECT group_concat(started_at << 32 | track_id) FROM (
    SELECT started_at - ?1 AS started_at, track_id FROM listens
    WHERE played AND started_at BETWEEN ?1 AND ?2
    UNION ALL
    SELECT started_at - ?1, track_id FROM imported_listens WHERE started_at BETWEEN ?1 AND ?2
)"""


class Period(NamedTuple):
    """A month, a year (with month 0), or all time (with both 0)."""

    year: int = 0
    month: int = 0

    def __str__(self) -> str:
        if not self.year:
            return "all time"
        return f"{calendar.month_name[self.month]} {self.year}".strip()

    @property
    def bounds(self) -> tuple[int, int]:
        """The first second of a month or year, and of the next, counted as in `Plays.times`."""
        months = 12 * self.year + max(0, self.month - 1)
        first, last = (divmod(months + later, 12) for later in (0, 1 if self.month else 12))
        return _midnight(first[0], first[1] + 1), _midnight(last[0], last[1] + 1)


class Plays(NamedTuple):
    """Plays that have a date, in order of time. Each is under the track that is listed for it."""

    times: Ints  # seconds since 1970 by the local clock
    rows: Ints  # of the catalogue
    shares: Floats  # 1, or less for a play of a song that is now part of an uncut image

    def during(self, period: Period) -> "Plays":
        if not period.year:
            return self
        span = slice(*self.times.searchsorted(period.bounds))
        return Plays(self.times[span], self.rows[span], self.shares[span])

    def months(self) -> list[Period]:
        """Every month from the first play to the last."""
        if not len(self.times):
            return []
        first, last = self.times[[0, -1]].astype("M8[s]").astype("M8[M]").astype(int).tolist()
        return [Period(1970 + month // 12, month % 12 + 1) for month in range(first, last + 1)]


class Step(NamedTuple):
    """A stretch of time that is one bar of a chart."""

    start: int  # as in `Plays.times`
    label: str  # short, for the chart's axis
    title: str
    period: Period | None = None  # if it is a month or a year


class Listening(NamedTuple):
    """The figures of one period."""

    plays: Plays
    counts: Floats  # plays of each row of the catalogue; for all time, those without a date too
    seconds: float  # listened, counting each play as the whole track
    steps: list[Step]
    step_of_play: Ints
    hours_by_step: Floats
    hours_by_clock: Floats  # for each of the day's 24 hours

    @property
    def undated(self) -> int:
        """The plays in `counts` that are in no chart: other players' counts, which lack dates."""
        return max(0, round(float(self.counts.sum() - self.plays.shares.sum())))

    def shares_by_step(self, classes: Ints, count: int) -> Floats:
        """The share of each step's plays in each class, shaped (steps, count).

        `classes` has a number below `count` for each row of the catalogue.
        """
        cells = self.step_of_play * count + classes[self.plays.rows]
        plays = np.bincount(cells, self.plays.shares, len(self.steps) * count).reshape(-1, count)
        return np.asarray(plays / np.maximum(plays.sum(axis=1, keepdims=True), 1e-9))


def dated_plays(library: Library, catalogue: Catalogue) -> Plays:
    """Every play with a date, less those of deleted tracks that nothing stands in for."""
    text = library.value(_PLAYS, [_EARLIEST, int(time.time())]) or ""
    packed = np.sort(np.fromstring(text, np.int64, sep=","))
    times, played_ids = (packed >> 32) + _EARLIEST, packed & 0xFFFFFFFF
    plays, ids, shares = _through_stand_ins(library, catalogue, played_ids)
    is_listed = np.isin(ids, catalogue.ids)
    local = _local_times(times[plays[is_listed]])
    order = np.argsort(local, kind="stable")
    return Plays(local[order], catalogue.rows_of(ids[is_listed])[order], shares[is_listed][order])


def listening_in(catalogue: Catalogue, every_play: Plays, period: Period) -> Listening:
    plays, durations = every_play.during(period), catalogue.numbers["duration"]
    counts = np.bincount(plays.rows, plays.shares, len(catalogue)).astype(float)
    if not period.year:
        counts = np.maximum(counts, catalogue.numbers["plays"])
    steps, hours = _steps(plays, period), durations[plays.rows] * plays.shares / _HOUR_SECONDS
    firsts = plays.times.searchsorted([step.start for step in steps])
    step_of_play = np.repeat(np.arange(len(steps)), np.diff(firsts, append=len(plays.times)))
    return Listening(
        plays,
        counts,
        float(counts @ durations),
        steps,
        step_of_play,
        np.bincount(step_of_play, hours, len(steps)).astype(float),
        np.bincount(plays.times % _DAY_SECONDS // _HOUR_SECONDS, hours, 24).astype(float),
    )


def unheard_count(catalogue: Catalogue) -> int:
    return int(np.count_nonzero(catalogue.numbers["plays"] == 0))


def _through_stand_ins(
    library: Library, catalogue: Catalogue, ids: Ints
) -> tuple[Ints, Ints, Floats]:
    """For each play of each stand-in: its position in `ids`, the stand-in's id and its share.

    A track without a stand-in counts as its own.
    """
    is_unlisted = ~np.isin(ids, catalogue.ids)
    missing, places = np.unique_inverse(ids[is_unlisted])
    found = final_links(library, missing.tolist())
    own_links = [found.get(one, []) for one in missing.tolist()]
    sizes = np.array(list(map(len, own_links)), np.int64)
    links = [link for some in own_links for link in some]
    used = ranges((sizes.cumsum() - sizes)[places], sizes[places])
    stand_ins = np.array([link.stand_in_id for link in links], np.int64)[used]
    shares = np.array([link.covers_to - link.covers_from for link in links], float)[used]
    listed = np.flatnonzero(~is_unlisted)
    return (
        np.append(listed, np.flatnonzero(is_unlisted).repeat(sizes[places])),
        np.append(ids[listed], stand_ins),
        np.append(np.ones(len(listed)), shares),
    )


def _local_times(times: Ints) -> Ints:
    """The times by the local clock, with each day's offset from UTC taken at its noon."""
    if not len(times):
        return times
    days = times // _DAY_SECONDS
    noons = (np.arange(days.min(), days.max() + 1) + 0.5) * _DAY_SECONDS
    offsets = np.array([time.localtime(noon).tm_gmtoff for noon in noons.tolist()])
    return np.asarray(times + offsets[days - days.min()])


def _steps(plays: Plays, period: Period) -> list[Step]:
    """A month's days, a year's months, or all the months or years of the history."""
    year, month = period
    if month:
        days = range(1, calendar.monthrange(year, month)[1] + 1)
        return [Step(_midnight(year, month, day), str(day), f"{day} {period}") for day in days]
    months = [Period(year, month) for month in range(1, 13)] if year else plays.months()
    if len(months) > _MAX_MONTHS_CHARTED:
        years = map(Period, range(months[0].year, months[-1].year + 1))
        return [Step(one.bounds[0], str(one), str(one), one) for one in years]
    suffixes = ["" if year else f" {one.year}" for one in months]
    return [
        Step(one.bounds[0], calendar.month_abbr[one.month] + suffix, str(one), one)
        for one, suffix in zip(months, suffixes, strict=True)
    ]


def _midnight(year: int, month: int, day: int = 1) -> int:
    return calendar.timegm((year, month, day, 0, 0, 0))

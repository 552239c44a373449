"""The values of numeric query fields: numbers, years, lengths and dates, and ranges of them.

Each reader takes folded text, and gives None for text that it cannot read.
"""

import re
import time
from collections.abc import Callable
from datetime import date, datetime, timedelta
from math import inf
from typing import NamedTuple

DAY = 86_400
_NUMBER = r"[0-9]{1,9}(?:[.,][0-9]{1,9})?"
_COMPARISON = re.compile(r"(<=?|>=?|=)\s*(.*)")
_DECADE = re.compile(r"([0-9]{2})?'?([0-9]0)'?s")
_CLOCK = re.compile(r"(?:([0-9]{1,3}):)?([0-9]{1,4}):([0-5][0-9])")
_DATE = re.compile(r"([0-9]{4})(?:[-/.]([0-9]{1,2})(?:[-/.]([0-9]{1,2}))?)?")
_AMOUNT = re.compile(rf"({_NUMBER})\s*([a-z]*)\s*")
_ANSWERS = {"yes": True, "no": False, "true": True, "false": False, "y": True, "n": False}
_LENGTH_UNITS = {"hours": 3600, "hrs": 3600, "minutes": 60, "mins": 60, "seconds": 1, "secs": 1}
_AGE_UNITS = {"days": DAY, "hours": 3600, "weeks": 7 * DAY, "months": 30 * DAY}
_AGE_UNITS |= dict.fromkeys(["years", "yrs"], 365 * DAY)


class Interval(NamedTuple):
    low: float
    high: float  # not included


Reader = Callable[[str], Interval | None]


def compared(text: str, read: Reader) -> Interval | None:
    """The interval of a value, a comparison (`>=3`) or a range (`1-5`, `1..5`, `1-`)."""
    if comparison := _COMPARISON.fullmatch(text):
        if not (value := read(comparison[2])):
            return None
        return {
            "=": value,
            "<": Interval(-inf, value.low),
            "<=": Interval(-inf, value.high),
            ">": Interval(value.high, inf),
            ">=": Interval(value.low, inf),
        }[comparison[1]]
    if value := read(text):
        return value
    for dash in re.finditer(r"\.\.|-|\+$", text):
        first, last = text[: dash.start()], text[dash.end() :]
        start = read(first) if first else Interval(-inf, -inf)
        end = read(last) if last else Interval(inf, inf)
        if start and end and (first or last):
            return Interval(min(start.low, end.low), max(start.high, end.high))
    return None


def numbers(most: float = inf, step: float = 1) -> Reader:
    """A reader of numbers up to `most`. Each matches all that rounds to it, as the table shows."""

    def read(text: str) -> Interval | None:
        if not re.fullmatch(_NUMBER, text) or (value := _number(text)) > most:
            return None
        return Interval(value - step / 2, value + step / 2)

    return lambda text: compared(text, read)


def yes_or_no(yes: Interval, no: Interval, otherwise: Reader = lambda _: None) -> Reader:
    return lambda text: (yes if _ANSWERS[text] else no) if text in _ANSWERS else otherwise(text)


def years(text: str) -> Interval | None:
    return compared(text, year_or_decade)


def year_or_decade(text: str) -> Interval | None:
    """The interval of a year or a decade: 1994, 1990s or 90s."""
    if decade := _DECADE.fullmatch(text):
        start = int((decade[1] or ("20" if decade[2] < "30" else "19")) + decade[2])
        return Interval(start, start + 10)
    return Interval(int(text), int(text) + 1) if re.fullmatch("[0-9]{4}", text) else None


def lengths(text: str) -> Interval | None:
    """An interval in seconds, from 3:30, 90s, 5m or 1h30m. A bare 5 or 5m matches 5:00 to 5:59."""
    if re.fullmatch("[0-9]{1,9}(m|mins?)?", text) and (start := _length(text)):
        return Interval(start.low, start.low + 60)
    return compared(text, _length)


def times(text: str) -> Interval | None:
    """An interval in seconds since 1970, from dates or from ages: `<30d` is under 30 days ago."""
    if text == "never":
        return Interval(-inf, 1)
    if dates := compared(text, _dates):
        return dates
    if not (ages := compared(text, _age)):
        return None
    youngest = -inf if ages.low == ages.high else ages.low  # a bare age means "within"
    return Interval(time.time() - ages.high, time.time() - youngest)


def _length(text: str) -> Interval | None:
    if clock := _CLOCK.fullmatch(text):
        seconds: float | None = int(clock[1] or 0) * 3600 + int(clock[2]) * 60 + int(clock[3])
    else:
        seconds = _total(text, _LENGTH_UNITS, bare=60)
    return None if seconds is None else Interval(seconds - 0.5, seconds + 0.5)


def _age(text: str) -> Interval | None:
    seconds = _total(text, _AGE_UNITS, bare=DAY)
    return None if seconds is None else Interval(seconds, seconds)


def _total(text: str, units: dict[str, int], bare: int) -> float | None:
    """The sum of amounts such as 1h30m, each in the first unit that starts with its letters."""
    total, at = 0.0, 0
    while amount := _AMOUNT.match(text, at):
        sizes = [size for name, size in units.items() if name.startswith(amount[2])]
        if not sizes:
            return None
        total += _number(amount[1]) * (sizes[0] if amount[2] else bare)
        at = amount.end()
    return total if 0 < at == len(text) else None


def _dates(text: str) -> Interval | None:
    """The interval of a day, month or year in local time."""
    if text in ("today", "yesterday"):
        text = str(date.today() - timedelta(days=text == "yesterday"))
    if not (parts := _DATE.fullmatch(text)):
        return None
    year, month, day = (int(part or 1) for part in parts.groups())
    try:
        start = datetime(year, month, day)
        if parts[3]:
            end = start + timedelta(days=1)
        else:
            end = (start + timedelta(days=31 if parts[2] else 366)).replace(day=1)
        return Interval(start.timestamp(), end.timestamp())
    except (ValueError, OverflowError, OSError):
        return None


def _number(text: str) -> float:
    return float(text.replace(",", "."))

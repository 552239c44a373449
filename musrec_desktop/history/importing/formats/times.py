"""Times as exports and spreadsheets spell them. Without a zone they are in UTC."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache

from dateutil import parser

from musrec_desktop.errors import UserError
from musrec_desktop.history.importing.formats.entries import as_time

_NUMBER = re.compile(r"\d+([.,]\d+)?|\d{1,3}([,. '\u2019]\d{3}){3,4}", re.ASCII)
# With fewer digits, a spreadsheet has rounded the seconds away.
_EXACT_EXPONENT = re.compile(r"\d[.,]\d{9,}E\+?\d\d?", re.ASCII | re.IGNORECASE)
_DAY_AND_CLOCK = re.compile(r"(.*?\d)(?:[\s,T]+(?:at )?(\d{1,2}:\d\d.*))?", re.ASCII)
_CLOCK = re.compile(
    r"([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d)(?:\.\d+)?)? ?(?:([ap])\.?m\.?)? ?(?:z|utc|gmt)? ?"
    r"(?:([-+])([01]?\d):?([0-5]\d)?)?",
    re.ASCII | re.IGNORECASE,
)
_NUMERIC_DAY = re.compile(r"(\d{1,2})([-/.]) ?(\d{1,2})\2 ?\d{2,4}", re.ASCII)
_LATEST_SECONDS = 1e11  # a larger number is in milliseconds
_SPREADSHEET_DAYS = range(36_526, 73_051)  # 2000 to 2099, counted from 30 December 1899
_SPREADSHEET_1970 = 25_569
_EPOCH = datetime(1970, 1, 1)
_OTHER_DAY = datetime(1972, 3, 3)


def unix_time(number: str | float) -> int:
    """A time in seconds, from a number of seconds or milliseconds."""
    moment = float(number)
    return as_time(moment / 1000 if moment > _LATEST_SECONDS else moment)


def is_time(text: str) -> bool:
    with suppress(ValueError, OverflowError):
        return _seconds(text, day_first=True) > 0
    return False


def read_times(cells: Mapping[int, str]) -> list[int]:
    """A column's times, from its cells by row number. An empty cell gives 0."""
    day_first, times = _is_day_first(cells), []
    for number, text in cells.items():
        try:
            times.append(_seconds(text, day_first) if text else 0)
        except (ValueError, OverflowError) as error:
            raise UserError(f'row {number} has "{text[:40]}", which is not a time') from error
    return times


def _is_day_first(cells: Mapping[int, str]) -> bool:
    """Whether these dates put the day first, so that 01/02/2024 is in February."""
    orders, unclear = set(), 0
    for number, text in cells.items():
        if day := _NUMERIC_DAY.match(text):
            first, second = int(day[1]), int(day[3])
            if max(first, second) > 12 or day[2] == ".":
                orders.add(second <= 12)
            elif first != second:
                unclear = unclear or number
    if unclear and len(orders) != 1:
        raise UserError(
            f'row {unclear} has "{cells[unclear][:40]}", in which the day or the month could come '
            "first; save the dates as 2024-12-31"
        )
    return orders == {True}


def _seconds(text: str, day_first: bool) -> int:
    if number := _NUMBER.fullmatch(text):
        value = float(re.sub(r"\D", "", text) if number[2] else text.replace(",", "."))
        if int(value) in _SPREADSHEET_DAYS:
            return as_time(round((value - _SPREADSHEET_1970) * 86_400))
        return unix_time(value)
    if _EXACT_EXPONENT.fullmatch(text):
        return unix_time(text.replace(",", "."))
    if text[4:5] == "-":
        with suppress(ValueError):
            return as_time(timestamp(datetime.fromisoformat(text)))
    if len(text) > 100 or not (parts := _DAY_AND_CLOCK.fullmatch(text)):
        raise ValueError(text)
    return as_time(_day(parts[1], day_first) + _clock(parts[2] or "0:00"))


# dateutil is slow, but each day comes again and again.
@lru_cache(maxsize=20_000)
def _day(text: str, day_first: bool) -> float:
    day_first = day_first and not text[:4].isdigit()
    first, second = (
        parser.parse(text, default=default, ignoretz=True, dayfirst=day_first)
        for default in (_EPOCH, _OTHER_DAY)
    )
    if first != second:
        raise ValueError(text)  # the year, month or day is missing
    return timestamp(first)


def _clock(text: str) -> int:
    """A time of day in seconds after midnight UTC. An ambiguous zone, like IST, is refused."""
    if not (clock := _CLOCK.fullmatch(text)):
        raise ValueError(text)
    hour, minute, second, half, sign, zone_hours, zone_minutes = clock.groups("0")
    hours = int(hour) if half == "0" else int(hour) % 12 + 12 * (half.lower() == "p")
    zone = (60 * int(zone_hours) + int(zone_minutes)) * (-1 if sign == "-" else 1)
    return 60 * (60 * hours + int(minute) - zone) + int(second)


def timestamp(moment: datetime) -> float:
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()

"""The parts of a description that hold numbers: lengths, tempos, years and how long ago."""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import date

from musrec_desktop.errors import UserError
from musrec_desktop.library.search.intervals import Interval, year_or_decade
from musrec_desktop.mixes.describe.criteria import Criterion, Kind, Origin
from musrec_desktop.mixes.describe.lexicon import lexicon
from musrec_desktop.mixes.recommender import LONGEST_MINUTES, MOST_TRACKS
from musrec_desktop.text import counted

_TEMPO_TOLERANCE = 0.05
_YEARS_AROUND = 3  # either way
_YOUTH = (10, 28)  # the ages whose music people keep liking
_OLDEST = 110
_PLAYED_BEFORE = "(plays:>0 OR -played:never)"
_ONES = "one two three four five six seven eight nine ten eleven twelve"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBERS = (
    {word: number for number, word in enumerate(_ONES.split(), 1)}
    | {word: 10 * number for number, word in enumerate(_TENS.split(), 2)}
    | {"a": 1, "an": 1, "fifteen": 15, "hundred": 100, "couple": 2, "few": 3}
)
_DECADES = {f"{word[:-1]}ies": f"{_NUMBERS[word]}s" for word in _TENS.split()[1:]} | {
    "twenties": "1920s",
    "noughties": "2000s",
    "aughts": "2000s",
    "y2k": "2000s",
}
_PARTS_OF_A_DECADE = {"early": (0, 4), "mid": (3, 6), "late": (6, 9)}
USUAL_LENGTHS = ("15 min", "30 min", "45 min", "1 h", "1 h 30 min", "2 h", "3 h")

_SPELLED = rf"(?:{'|'.join(_NUMBERS)})\b"
_NUMBER = rf"(?:[0-9]{{1,6}}(?:[.,][0-9]{{1,2}})?|{_SPELLED}(?:[ -]{_SPELLED})?(?: of)?)"
_HOURS = r"[ -]?(?:hours?|hrs?|h)(?![a-z])"
_MINUTES = r"[ -]?(?:minutes?|mins?|m)\b"
_BPM = r"[ -]?(?:bpm|beats (?:per|a) minute)\b"
_STARS = "(?:[1-5]|one|two|three|four|five)"
_BEATS = "[1-9][0-9]{1,2}"
_YEAR = r"(?:1[5-9]|20)[0-9]{2}"
_PERIOD = rf"(?:(?:{_YEAR}|'?[0-9]0)'?s|{_YEAR}|{'|'.join(_DECADES)})\b"
_TO = r" ?(?:-|and|through|till|(?:up )?(?:to|until)) ?"
_BELOW = "under|below|less than|up to|at most"
_ABOVE = "over|above|more than|at least"
_EARLIER = "before|pre|older than|earlier than|prior to|until"
_LATER = "after|post|newer than|later than|more recent than"
_SIGNS = {"under": "<", "below": "<", "less than": "<", "fewer than": "<", "up to": "<="} | {
    "at most": "<=", "over": ">", "above": ">", "more than": ">", "at least": ">=",
}  # fmt: skip
_PLAYED = "(?:played|heard|listened to|listening to|playing|touched)"
_AGE = (
    r"(?: (?:in|for|within|since|over|more than|at least|the|last|past|this|like|about))*"
    rf"(?: (?P<amount>{_NUMBER}))? (?P<unit>day|week|month|year)(?P<plural>s)?\b"
    r"(?P<ago> ago)?"
)

Read = Callable[[re.Match[str]], Criterion]
_PATTERNS: list[tuple[re.Pattern[str], Read]] = []


def read_quantity(text: str, at: int) -> tuple[Criterion, int] | None:
    """The quantity that starts there in folded text, and where it ends."""
    for pattern, read in _PATTERNS:
        if found := pattern.match(text, at):
            return read(found), found.end()
    return None


def _pattern(expression: str) -> Callable[[Read], Read]:
    def register(read: Read) -> Read:
        _PATTERNS.append((re.compile(expression), read))
        return read

    return register


@_pattern(
    rf"(?:(?:songs?|tracks?) )?(?:(?P<under>{_BELOW}|shorter than)|{_ABOVE}|longer than) "
    rf"(?P<minutes>(?:[1-9]|1[0-2])(?:\.[0-9])?|(?:{_ONES.replace(' ', '|')})){_MINUTES}"
)
def _track_length(found: re.Match[str]) -> Criterion:
    minutes = f"{_number(found['minutes']):g}"
    word, sign = ("under", "<") if found["under"] else ("over", ">")
    return Criterion(f"tracks {word} {minutes} min", query=f"length:{sign}{minutes}m")


@_pattern(rf"([0-9]{{1,2}})(?:{_TO}([0-9]{{1,2}}))?[ -]min(?:ute)? (?:song|track)s\b")
def _track_lengths(found: re.Match[str]) -> Criterion:
    term = f"length:{'-'.join(f'{minutes}m' for minutes in found.groups() if minutes)}"
    return Criterion(term, query=term)


@_pattern(r"(?:a )?(?P<part>half|quarter|three quarters)(?: of)?(?: an)?[ -]hour\b")
def _part_of_an_hour(found: re.Match[str]) -> Criterion:
    return _length({"half": 30, "quarter": 15, "three quarters": 45}[found["part"]])


@_pattern(
    rf"(?:(?P<hours>{_NUMBER})(?P<half> and a half)?{_HOURS}|hour\b)(?P<and_half> and a half)?"
    rf"(?:(?: and)? ?(?P<minutes>{_NUMBER}){_MINUTES}| ?(?P<joined>[0-5][0-9])(?=,|$|(?<=h..)\b))?"
)
def _hours(found: re.Match[str]) -> Criterion:
    hours = _number(found["hours"] or "1") + 0.5 * bool(found["half"] or found["and_half"])
    length = _length(60 * hours + _number(found["joined"] or found["minutes"] or "0"))
    # A bare hour, as in "lunch hour, 40 minutes", gives way to a number.
    return replace(length, origin=Origin.SYNONYM) if found[0] == "hour" else length


@_pattern(rf"({_NUMBER}){_MINUTES}")
def _minutes(found: re.Match[str]) -> Criterion:
    return _length(_number(found[1]))


@_pattern(rf"(?:between )?({_BEATS})(?:{_BPM})?{_TO}({_BEATS}){_BPM}")
def _tempo_range(found: re.Match[str]) -> Criterion:
    low, high = sorted(map(int, found.groups()))
    return _tempo(f"{low}-{high} BPM", low, high, f"{low}-{high}")


@_pattern(rf"(?:({_BELOW}|slower than)|{_ABOVE}|faster than) ({_BEATS}){_BPM}")
def _tempo_bound(found: re.Match[str]) -> Criterion:
    return _tempo_beyond(int(found[2]), is_under=bool(found[1]))


@_pattern(rf"({_BEATS})(?:\+{_BPM}|{_BPM} (?:or|and) (?:(slower|less|below)|faster|more|above|up))")
def _tempo_limit(found: re.Match[str]) -> Criterion:
    return _tempo_beyond(int(found[1]) + (1 if found[2] else -1), is_under=bool(found[2]))


@_pattern(rf"({_BEATS}){_BPM}|bpm (?:of )?({_BEATS})\b")
def _one_tempo(found: re.Match[str]) -> Criterion:
    bpm = int(found[1] or found[2])
    off = round(bpm * _TEMPO_TOLERANCE)
    others = tuple(f"{bpm + step} BPM" for step in (-10, -5, 5, 10) if 10 <= bpm + step < 1000)
    return _tempo(f"{bpm} BPM", bpm - 2, bpm + 2, f"{bpm - off}-{min(999, bpm + off)}", others)


@_pattern(rf"({_EARLIER}|{_LATER}|up to|up until|since)[ -](?:the )?({_PERIOD})")
def _years_bound(found: re.Match[str]) -> Criterion:
    start, end = map(int, _period(found[2]))
    if found[1].startswith("up "):
        return _before(end)
    if re.fullmatch(_EARLIER, found[1]):
        return _before(start)
    return _since(start if found[1] == "since" else end)


@_pattern(
    rf"({_PERIOD}) (?:onwards?|(?!and){_TO}(?:now|today|the present)"
    r"|(?:and|or) (?:later|newer|after|up|beyond)"
    r"|(?:and|or) (earlier|older|before))\b(?! [a-z0-9]+s\b)"
)
def _open_period(found: re.Match[str]) -> Criterion:
    start, end = map(int, _period(found[1]))
    return _before(end) if found[2] else _since(start)


@_pattern(rf"(before )?(?:(?:i|he|she) was )?born in ({_YEAR})\b")
def _year_of_birth(found: re.Match[str]) -> Criterion:
    year = int(found[2])
    return _before(year) if found[1] else _for_age(max(0, date.today().year - year), found[0])


@_pattern(
    r"(?:i'?m|i am|(?:s?he|dad|m[ou]m|son|daughter|grand?[a-z]+)(?:'?s| is)|aged?) "
    r"([1-9][0-9]?)(?=$|[,.;]| (?:and|so|but)\b)"
)
def _stated_age(found: re.Match[str]) -> Criterion:
    return _for_age(int(found[1]), found[0])


@_pattern(rf"(?:around|circa|about|roughly) ({_YEAR})\b(?!'?s|{_TO}[0-9])")
def _around_a_year(found: re.Match[str]) -> Criterion:
    return _years(int(found[1]) - _YEARS_AROUND, int(found[1]) + _YEARS_AROUND)


@_pattern(rf"(?:late[ -])({_PERIOD})(?:{_TO}| ?[/,] ?| or | )(?:the )?early[ -]({_PERIOD})")
def _turn_of_a_decade(found: re.Match[str]) -> Criterion:
    first, last = sorted(map(_period, found.groups()))
    return _years(int(first.high) - 4, int(last.low) + 4)


@_pattern(rf"(?:between (?:the )?|(?!\S+ and))({_PERIOD}){_TO}(?:the )?({_PERIOD})")
def _years_range(found: re.Match[str]) -> Criterion:
    first, last = sorted(map(_period, found.groups()))
    return _years(int(first.low), int(last.high) - 1)


@_pattern(rf"(?:(early|mid|late)(?:(?:[ -]to|/)?[ -]?(mid|late))?[ -])?({_PERIOD})")
def _one_period(found: re.Match[str]) -> Criterion:
    start, end = map(int, _period(found[3]))
    if end - start == 1:
        return _years(start, start)
    first, last = _PARTS_OF_A_DECADE.get(found[1], (0, 9))
    last = _PARTS_OF_A_DECADE[found[2]][1] if found[2] else last
    return _years(start + first, start + last)


@_pattern(rf"({_NUMBER})[ -](?:years?|yrs?)[ -]old(?= (?:song|track|tune|music|record|album))")
def _age_of_music(found: re.Match[str]) -> Criterion:
    year = max(1500, date.today().year - round(_number(found[1])))
    return _years(year - _YEARS_AROUND, year + _YEARS_AROUND)


@_pattern(rf"({_NUMBER})[ -]?(?:(?:years?|yrs?|(months?))[ -]old(?:'?s)?|yo|y/o)\b")
def _age_of_a_listener(found: re.Match[str]) -> Criterion:
    return _for_age(round(_number(found[1]) / (12 if found[2] else 1)), found[0])


@_pattern(
    rf"in (?:my|his|her|their|our) (?:(?:early|mid|late)[ -])?"
    rf"(?:([2-9]0)'?s|({'|'.join(word[:-1] for word in _TENS.split())})ies)\b"
    r"(?! (?:mood|phase|era|playlist|collection|music))"
)
def _decade_of_a_life(found: re.Match[str]) -> Criterion:
    return _for_age(round(_number(found[1] or f"{found[2]}y")) + 5, found[0])


@_pattern(r"(this|last|past) (year|decade)\b")
def _recent_years(found: re.Match[str]) -> Criterion:
    now = date.today().year
    if found[2] == "decade":
        return _years(now - (now % 10 if found[1] == "this" else 10), now)
    return _years(now - (found[1] != "this"), now - (found[1] == "last"))


@_pattern(rf"(?:last|past) ({_NUMBER}) years\b")
def _last_years(found: re.Match[str]) -> Criterion:
    now = date.today().year
    return _years(max(1500, now - round(_number(found[1]))), now)


@_pattern(rf"(?:rated )?({'|'.join(_SIGNS)}) ({_STARS})[ -]stars?\b")
def _stars_bound(found: re.Match[str]) -> Criterion:
    sign, stars = _SIGNS[found[1]], round(_number(found[2]))
    term = f"rating:0.5-{stars - 0.5 * (sign == '<'):g}" if "<" in sign else f"rating:{sign}{stars}"
    return Criterion(term, query=term)


@_pattern(rf"(?:(?:older|more) than|over) ({_NUMBER}) years(?: old\b|(?=,|$))")
def _older_than(found: re.Match[str]) -> Criterion:
    return _before(max(1500, date.today().year - round(_number(found[1]))))


@_pattern(rf"(?:rated (?:at least )?)?({_STARS})(?:(?:{_TO}| or |/){_STARS})?\+?[ -]stars?\b")
def _stars(found: re.Match[str]) -> Criterion:
    stars = round(_number(found[1]))
    return Criterion(term := f"rating:{'>=' * (stars > 2)}{stars}", query=term)


def _within(field: str, words: str, age: str, caveat: str = "") -> Criterion:
    """A limit to what was added or played in the last while, given in words and as in a query."""
    return Criterion(f"{field} in the last {words}", query=f"{field}:<{age}", caveat=caveat)


@_pattern(rf"(?:added|bought|ripped|downloaded|imported){_AGE}")
def _added(found: re.Match[str]) -> Criterion:
    words, age = _age(found)
    if _is_long_ago(found):
        return Criterion(f"added over {'a ' * words.isalpha()}{words} ago", query=f"added:>{age}")
    return _within("added", words, age)


@_pattern(rf"(?P<no>(?:ha(?:ve|s|d)n'?t|not|never) (?:been )?|un)?{_PLAYED}{_AGE}")
def _played(found: re.Match[str]) -> Criterion:
    words, age = _age(found)
    if found["no"] or _is_long_ago(found):
        query = f"played:>{age} {_PLAYED_BEFORE}"
        return Criterion(f"not played for {'a ' * words.isalpha()}{words}", query=query)
    return _within("played", words, age)


@_pattern(r"from (?:this|last|the past|the last) (week|month)\b")
def _recently_added(found: re.Match[str]) -> Criterion:
    unit, note = found[1], f"Took “{found[0]}” for when tracks were added, not played."
    return _within("added", unit, f"1{unit[0]}", note)


@_pattern(rf"{_PLAYED} ((?:last|this) (?:spring|summer|autumn|fall|winter))\b")
def _played_in_a_season(found: re.Match[str]) -> Criterion:
    note = f"Cannot tell when “{found[1]}” was, so this takes in the whole year."
    return _within("played", "year", "1y", note)


@_pattern(rf"(?:(added)|{_PLAYED}) (?:(today|this morning)|yesterday|last night)\b")
def _in_the_last_days(found: re.Match[str]) -> Criterion:
    field, (words, days) = found[1] or "played", ("day", 1) if found[2] else ("2 days", 2)
    return _within(field, words, f"{days}d")


@_pattern(
    rf"{_PLAYED} (?:only |just )?(?:(?P<bound>{_BELOW}|fewer than|{_ABOVE}) )?"
    rf"(?:(?P<times>{_NUMBER})(?P<plus>\+| or more)? times|once(?P<or_twice> or twice)?|twice)\b"
)
def _play_count(found: re.Match[str]) -> Criterion:
    times = round(_number(found["times"])) if found["times"] else 1 + ("twice" in found[0])
    sign = ">=" if found["plus"] else _SIGNS.get(found["bound"], "")
    term = "plays:1-2" if found["or_twice"] else f"plays:{sign}{times}"
    return Criterion(term, query=term)


@_pattern(rf"(?!an? )({_NUMBER})(?=(?: [a-z0-9&'-]+){{0,3}} (?:track|song|tune)s?\b)")
def _track_count(found: re.Match[str]) -> Criterion:
    if not 1 <= (count := round(_number(found[1]))) <= MOST_TRACKS:
        raise UserError(f"A mix can have from 1 to {MOST_TRACKS:,} tracks")
    return Criterion(
        counted(count, "track").replace(",", ""), Kind.LENGTH, count=count, neighbours=USUAL_LENGTHS
    )


def _length(minutes: float) -> Criterion:
    if not 1 <= (minutes := round(minutes)) <= LONGEST_MINUTES:
        raise UserError(f"A mix can last from 1 minute to {LONGEST_MINUTES // 60} hours")
    amounts = zip(divmod(minutes, 60), ("h", "min"), strict=True)
    name = " ".join(f"{amount} {unit}" for amount, unit in amounts if amount)
    return Criterion(name, Kind.LENGTH, minutes=minutes, neighbours=USUAL_LENGTHS)


def _tempo(name: str, low: int, high: int, value: str, others: tuple[str, ...] = ()) -> Criterion:
    ranges = {"bpm": (low, high)}
    return Criterion(name, Kind.TEMPO, ranges=ranges, query=f"bpm:{value}", neighbours=others)


def _tempo_beyond(bpm: int, *, is_under: bool) -> Criterion:
    if is_under:
        return _tempo(f"under {bpm} BPM", 0, bpm, f"<{bpm}")
    return _tempo(f"over {bpm} BPM", bpm, 999, f">{bpm}")


def _years(first: int, last: int) -> Criterion:
    if first % 10 or last != first + 9:
        name = f"{first}-{last}" if last != first else str(first)
        return Criterion(name, Kind.YEARS, query=f"year:{name}")
    name, *others = (_decade_name(first + step) for step in (0, -10, 10))
    query = f"year:{first}s OR (-year:>0000 tag:{name})"  # without a year, its sound must do
    return Criterion(name, Kind.YEARS, query=query, neighbours=tuple(others))


def _before(year: int) -> Criterion:
    return Criterion(f"before {year}", Kind.YEARS, query=f"year:<{year}")


def _since(year: int) -> Criterion:
    return Criterion(f"since {year}", Kind.YEARS, query=f"year:>={year}")


def _for_age(age: int, typed: str) -> Criterion:
    """Children's music for a child, and for anyone older the years of their youth."""
    if age < _YOUTH[0]:
        note = f"Took “{typed}” to ask for children's music."
        return replace(lexicon().named["for children"], caveat=note)
    now = date.today().year
    first, last = (min(now, now - min(age, _OLDEST) + years) for years in _YOUTH)
    note = f"Took “{typed}” to ask for the music of that listener's youth."
    return replace(_years(min(first, last - 10), last), caveat=note)


def _decade_name(start: int) -> str:
    return f"{start - 1900 if 1930 <= start < 2000 else start}s"


def _period(text: str) -> Interval:
    period = year_or_decade(re.sub(r"(?<=[0-9]{3})[0-9](?='?s)", "0", _DECADES.get(text, text)))
    assert period
    return period


def _is_long_ago(found: re.Match[str]) -> bool:
    """Whether the span has passed, as in "over a year ago", unlike in "a few days ago"."""
    return bool(found["ago"] and re.search(f"{_ABOVE}|month|year", found[0]))


def _age(found: re.Match[str]) -> tuple[str, str]:
    """The matched span of time, in words and as a query's value."""
    amount, unit = _number(found["amount"] or ("2" if found["plural"] else "1")), found["unit"]
    return unit if amount == 1 else f"{amount:g} {unit}s", f"{amount:g}{unit[0]}"


def _number(text: str) -> float:
    if text[0].isdigit():
        return float(text.replace(",", "."))
    *firsts, last = (_NUMBERS[word] for word in re.findall("[a-z]+", text) if word != "of")
    return sum(first for first in firsts if first > last) + last  # forty-five, or a few

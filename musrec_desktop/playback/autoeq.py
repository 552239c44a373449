"""Reading AutoEq's corrections for headphones, which are in Equalizer APO's text format."""

import re
from pathlib import Path

import numpy as np

from musrec_desktop.arrays import Floats
from musrec_desktop.errors import UserError
from musrec_desktop.files import read_text
from musrec_desktop.playback.equaliser import FREQUENCIES
from musrec_desktop.text import one_line, shown_path

_MAX_MEGABYTES = 1
_MAX_FILTERS = 100
_MAX_GAIN_DB = 40
_DESIGN_RATE = 48_000  # at which biquads' responses are worked out
_DEFAULT_SHELF_Q = 0.707
_NUMBER = r"[-+]?\d*[.,]?\d+"
_COMMAND = re.compile(r"(filter\s*\d*(?=\s*(?::|on\b|off\b))|\w+(?=\s*:))\s*:?\s*(.*)")
_FILTER = re.compile(
    rf"on\s+(?P<kind>pk|peq|lsc?|hsc?)\s+fc\s*(?P<hertz>{_NUMBER})\s*(?P<kilo>k?)hz"
    rf"\s+gain\s*(?P<gain>{_NUMBER})\s*db(?:\s+q\s*(?P<q>{_NUMBER}))?"
)
_POINT = re.compile(rf"({_NUMBER})\s+({_NUMBER})")
_UNSUPPORTED = ("channel", "convolution", "copy", "include")  # ignoring one would sound wrong
_KIND_IN_NAME = re.compile(r"[ _-]*(Parametric|FixedBand|Graphic)[ _]?EQ.*", re.IGNORECASE)


def read_correction(path: Path) -> tuple[str, list[float]]:
    """The headphones' name, from the file's, and the curve that the file describes.

    Its preamp is left out, because the equaliser works out its own.
    """
    name, curves = shown_path(Path(path.name)), []
    text = read_text(path, megabytes=_MAX_MEGABYTES)
    for number, line in enumerate(text.splitlines(), 1):
        try:
            curves += _curves_in(one_line(line.partition("#")[0]).lower().replace("\u2212", "-"))
            if len(curves) > _MAX_FILTERS:
                raise ValueError(f"there are more than {_MAX_FILTERS} filters")
        except ValueError as error:
            raise UserError(f"{name}, line {number}: {error}") from None
    if not curves:
        raise UserError(
            f"{name} has no filters. Choose the file that ends in ParametricEQ.txt, "
            "GraphicEQ.txt or FixedBandEQ.txt"
        )
    curve = np.sum(curves, axis=0)
    if np.abs(curve).max() > _MAX_GAIN_DB:
        raise UserError(f"{name} changes the sound by more than {_MAX_GAIN_DB} dB")
    stem = shown_path(Path(path.stem))
    return _KIND_IN_NAME.sub("", stem) or stem, curve.round(2).tolist()


def _curves_in(line: str) -> list[Floats]:
    """The curve of the filter on this line, if there is one."""
    command, rest = found.groups() if (found := _COMMAND.match(line)) else ("", "")
    if command in _UNSUPPORTED and line.replace(" ", "") != "channel:all":
        raise ValueError(f"“{command.title()}” is not supported; only filters for both ears are")
    if command == "graphiceq":
        return [_graphic(rest)]
    if command.startswith("filter") and not rest.startswith(("off", "on none")):
        return [_parametric(rest)]
    if not command and " fc " in line:
        raise ValueError("a filter should start with “Filter:”")
    return []


def _graphic(text: str) -> Floats:
    points = []
    for part in filter(None, map(str.strip, text.split(";"))):
        if not (point := _POINT.fullmatch(part)):
            raise ValueError(f"“{part[:30]}” is not a frequency and a gain")
        points.append((_hertz(point[1], lowest=1), _number(point[2], "gain", _MAX_GAIN_DB)))
    if not points:
        raise ValueError("it lists no frequencies")
    hertz, gains = np.array(sorted(points)).T
    return np.asarray(np.interp(np.log(FREQUENCIES), np.log(hertz), gains))


def _parametric(text: str) -> Floats:
    found = _FILTER.fullmatch(text)
    if not found or (found["kind"][0] == "p" and not found["q"]):
        raise ValueError(
            "a filter should read like “ON PK Fc 105 Hz Gain -2.5 dB Q 0.7”, with PK, LSC or HSC"
        )
    hertz = _hertz(found["hertz"], factor=1000 if found["kilo"] else 1)
    q = _number(found["q"], "Q", 100, lowest=0.01) if found["q"] else _DEFAULT_SHELF_Q
    return _biquad(found["kind"][0], hertz, _number(found["gain"], "gain", _MAX_GAIN_DB), q)


def _hertz(text: str, *, factor: int = 1, lowest: float = 10) -> float:
    if factor == 1 and re.fullmatch(r"(1?\d|2[0-3])[.,]\d{3}", text):
        raise ValueError(f"{text} Hz is ambiguous; write it without a thousands separator")
    return factor * _number(text, "frequency", (_DESIGN_RATE / 2 - 1) / factor, lowest / factor)


def _number(text: str, name: str, highest: float, lowest: float | None = None) -> float:
    value, lowest = float(text.replace(",", ".")), -highest if lowest is None else lowest
    if not lowest <= value <= highest:
        raise ValueError(f"the {name} {text[:30]} is not between {lowest:g} and {highest:g}")
    return value


def _biquad(kind: str, hertz: float, gain: float, q: float) -> Floats:
    """The curve of a peak (p), low shelf (l) or high shelf (h), as in the Audio EQ Cookbook."""
    warped = np.tan(np.pi * np.minimum(FREQUENCIES / _DESIGN_RATE, 0.4999))
    s, a = 1j * warped / np.tan(np.pi * hertz / _DESIGN_RATE), 10 ** (gain / 40)
    if kind == "p":
        response = (s**2 + s * a / q + 1) / (s**2 + s / (a * q) + 1)
    else:
        s = s if kind == "l" else 1 / s
        response = a * (s**2 + s * a**0.5 / q + a) / (a * s**2 + s * a**0.5 / q + 1)
    return np.asarray(20 * np.log10(np.abs(response)))

"""OpenSubsonic's parameters, errors and replies.

A reply is a dict in the shape of its JSON. In XML, a dict or a list becomes child elements, the key
"value" the element's text, and all else attributes. A long list may be an iterator.
"""

import math
import re
from collections.abc import Iterator
from enum import IntEnum
from importlib.metadata import version
from itertools import islice
from typing import Any
from urllib.parse import parse_qs

import orjson

from musrec_desktop.errors import UserError

Reply = dict[str, Any]

_ENVELOPE = {
    "version": "1.16.1",
    "type": "musrec",
    "serverVersion": version("musrec_desktop"),
    "openSubsonic": True,
}
_LARGEST_NUMBER = 2**53
_ENTRIES_PER_DUMP = 500  # dumping holds the GIL, which the window waits for
_NOT_PLAIN_XML = re.compile('[&<>"\x00-\x1f\ud800-\udfff\ufffe\uffff]')
_XML_ESCAPES = {
    "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\t": "&#9;", "\n": "&#10;",
    "\r": "&#13;",
}  # fmt: skip


class Code(IntEnum):
    GENERIC = 0
    MISSING_PARAMETER = 10
    WRONG_LOGIN = 40
    CONFLICTING_LOGINS = 43
    WRONG_API_KEY = 44
    NOT_ALLOWED = 50
    NOT_FOUND = 70


class ApiError(UserError):
    def __init__(self, code: Code, message: str, http_status: int = 200) -> None:
        super().__init__(message)
        self.code, self.http_status = code, http_status


def not_found(what: str) -> ApiError:
    return ApiError(Code.NOT_FOUND, f"The library has no such {what}")


class Parameters:
    """A request's parameters. An empty one counts as not given; without a default, it must be."""

    def __init__(self, encoded: str) -> None:
        self._values = parse_qs(encoded)

    def __contains__(self, name: str) -> bool:
        return name in self._values

    def all(self, name: str) -> list[str]:
        return self._values.get(name, [])

    def text(self, name: str, default: str | None = None) -> str:
        if name in self:
            return self._values[name][0]
        if default is None:
            raise ApiError(Code.MISSING_PARAMETER, f"The parameter {name} is missing")
        return default

    def number(self, name: str, default: float | None = None) -> float:
        """A number from 0 up. A negative one counts as 0."""
        return max(0, _number(name, self.text(name, None if default is None else str(default))))

    def integer(self, name: str, default: int | None = None, most: int = _LARGEST_NUMBER) -> int:
        return min(int(self.number(name, default)), most)

    def integers(self, name: str) -> list[int]:
        return [int(_number(name, text)) for text in self.all(name)]

    def flag(self, name: str, *, default: bool) -> bool:
        return self.text(name, str(default)).lower() in ("true", "1")


def _number(name: str, text: str) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if math.isnan(number):
        raise ApiError(Code.GENERIC, f"The parameter {name} must be a number")
    return min(max(number, -_LARGEST_NUMBER), _LARGEST_NUMBER)


def failure(code: Code, message: str) -> Reply:
    return {"status": "failed", "error": {"code": int(code), "message": message}}


def rendered(reply: Reply, *, as_json: bool) -> tuple[bytes, str]:
    """The body and content type of a reply, inside the envelope that all of them have."""
    whole = {"status": "ok", **_ENVELOPE, **reply}
    if as_json:
        return orjson.dumps({"subsonic-response": whole}, _json_array), "application/json"
    parts = [b'<?xml version="1.0" encoding="UTF-8"?>']
    _write_xml(parts, "subsonic-response", {"xmlns": "http://subsonic.org/restapi", **whole})
    return b"".join(parts), "text/xml; charset=utf-8"


def _json_array(entries: Iterator[Reply]) -> orjson.Fragment:
    batches = iter(lambda: list(islice(entries, _ENTRIES_PER_DUMP)), [])
    return orjson.Fragment(b"[%b]" % b",".join(orjson.dumps(batch)[1:-1] for batch in batches))


def _write_xml(parts: list[bytes], name: str, element: Reply) -> None:
    attributes, children, text = "", [], ""
    for key, value in element.items():
        kind = type(value)
        if kind is str:
            if _NOT_PLAIN_XML.search(value):
                value = _NOT_PLAIN_XML.sub(lambda odd: _XML_ESCAPES.get(odd[0], "\ufffd"), value)
            if key == "value":
                text = value
            else:
                attributes += f' {key}="{value}"'
        elif kind is int or kind is float:
            attributes += f' {key}="{value}"'
        elif kind is bool:
            attributes += f' {key}="true"' if value else f' {key}="false"'
        else:
            children.append((key, [value] if kind is dict else value))
    if not (children or text):
        parts.append(f"<{name}{attributes}/>".encode())
        return
    parts.append(f"<{name}{attributes}>{text}".encode())
    for key, values in children:
        for value in values:
            _write_xml(parts, key, value if type(value) is dict else {"value": str(value)})
    parts.append(f"</{name}>".encode())

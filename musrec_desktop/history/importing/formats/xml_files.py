"""Reading a large XML file a piece at a time. One that declares entities is refused."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser
from xml.parsers import expat

from musrec_desktop.errors import UserError
from musrec_desktop.files import open_text
from musrec_desktop.history.importing.formats.entries import MAX_MEGABYTES

_CHUNK = 250_000  # characters
_MAX_PIECE_MEGABYTES = 30  # a playlist of a large library, in one element
# XML forbids these, but players copy them from tags.
_CONTROLS = bytes(set(range(32)) - set(b"\t\n\r"))
_NON_CHARACTERS = "\ufffe\uffff"
# A reference to a character by number, or an ampersand that starts no reference.
_AMPERSAND = re.compile(r"&(?!#38;)(?:#(\d{1,8});|#x([\da-fA-F]{1,8});|(?!\w{1,8};))", re.ASCII)
_UNFINISHED_REFERENCE = re.compile(r"&[#\w]*\Z")
_LONGEST_REFERENCE = 12  # characters


def root_name(start: str) -> str:
    """The name of the root element. A document that declares entities is refused."""

    def check_doctype(_name: str, _system: object, _public: object, has_subset: bool) -> None:
        if has_subset:
            raise UserError("it declares XML entities or a DTD of its own, as no player does")

    names: list[str] = []
    parser = expat.ParserCreate("utf-8")
    parser.StartDoctypeDeclHandler = check_doctype
    parser.StartElementHandler = lambda name, _attributes: names.append(name)
    with suppress(expat.ExpatError):
        parser.Parse(_cleaned(start.lstrip()))
    if not names:
        raise UserError("it is not well-formed XML")
    return names[0]


def children(path: Path) -> Iterator[Element]:
    """The root's child elements. iterparse would take twice as long."""
    builder = TreeBuilder()
    document = builder.start("", {})
    parser, unfinished = XMLParser(target=builder, encoding="utf-8"), 0
    with _explained():
        for chunk in _chunks(path):
            parser.feed(chunk)
            finished = document[0][:-1]
            del document[0][:-1]
            yield from finished
            unfinished = _checked_size(0 if finished else unfinished + len(chunk))
        parser.close()
    yield from document[0]


def pieces(path: Path, end_tag: str) -> Iterator[str]:
    """The text in front of each `end_tag`, while the whole is checked to be well-formed."""
    parser, unfinished = expat.ParserCreate("utf-8"), b""
    with _explained():
        for chunk in _chunks(path):
            parser.Parse(chunk)
            finished, found, unfinished = (unfinished + chunk).rpartition(end_tag.encode())
            if found:
                yield from finished.decode().split(end_tag)
            _checked_size(len(unfinished))
        parser.Parse(b"", True)


def _chunks(path: Path) -> Iterator[bytes]:
    with open_text(path, megabytes=MAX_MEGABYTES) as file:
        root_name(text := file.read(_CHUNK).lstrip())
        while more := file.read(_CHUNK):
            unfinished = _UNFINISHED_REFERENCE.search(text, len(text) - _LONGEST_REFERENCE)
            end = unfinished.start() if unfinished else len(text)
            yield _cleaned(text[:end])
            text = text[end:] + more
        yield _cleaned(text)


def _cleaned(text: str) -> bytes:
    """The text as UTF-8, without the characters that XML forbids."""
    for character in _NON_CHARACTERS:
        text = text.replace(character, "")
    return _AMPERSAND.sub(_allowed_reference, text).encode().translate(None, _CONTROLS)


def _allowed_reference(found: re.Match[str]) -> str:
    """The reference, or nothing if XML forbids its character. A bare ampersand is escaped."""
    if found[0] == "&":
        return "&amp;"
    code = int(found[1]) if found[1] else int(found[2], 16)
    is_allowed = (
        code in (0x9, 0xA, 0xD)
        or 0x20 <= code < 0xD800
        or 0xE000 <= code < 0xFFFE
        or 0x10000 <= code <= sys.maxunicode
    )
    return found[0] if is_allowed else ""


def _checked_size(size: int) -> int:
    if size > _MAX_PIECE_MEGABYTES * 1_000_000:
        raise UserError(f"it has an entry of over {_MAX_PIECE_MEGABYTES} MB")
    return size


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (ParseError, expat.ExpatError) as error:
        raise UserError(f"its XML is damaged or cut short ({error})") from error

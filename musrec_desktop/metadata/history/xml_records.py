"""Reading a large XML file one record at a time, with no entities of its own."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser
from xml.parsers import expat

from musrec_desktop.errors import UserError
from musrec_desktop.files import open_text
from musrec_desktop.metadata.history.entries import MAX_MEGABYTES

_CHUNK = 50_000  # characters
_MAX_RECORD_MEGABYTES = 30  # iTunes lists the whole library as one playlist
# XML forbids these, but players copy them from tags.
_CONTROLS = bytes(set(range(32)) - set(b"\t\n\r"))


def root_name(start: str) -> str:
    """Refuses a document that declares entities, which it can do only before its root."""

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


def records(path: Path, depth: int) -> Iterator[tuple[str, Element]]:
    """The elements `depth` levels below the root, each with its parent's name.

    iterparse would run Python for every element, and take twice as long.
    """
    builder = TreeBuilder()
    document = builder.start("", {})
    parser = XMLParser(target=builder, encoding="utf-8")
    with open_text(path, megabytes=MAX_MEGABYTES) as file:
        text, unfinished = file.read(_CHUNK).lstrip(), 0
        root_name(text)
        try:
            while text:
                parser.feed(_cleaned(text))
                finished = list(_take(document, depth + 1, is_closed=False))
                yield from finished
                unfinished = 0 if finished else unfinished + len(text)
                if unfinished > _MAX_RECORD_MEGABYTES * 1_000_000:
                    raise UserError(f"it has an entry of over {_MAX_RECORD_MEGABYTES} MB")
                # expat reads an unfinished token again with every chunk.
                text = file.read(max(_CHUNK, unfinished // 4))
            parser.close()
        except ParseError as error:
            raise UserError(f"its XML is damaged or cut short ({error})") from error
    yield from _take(document, depth + 1, is_closed=True)


def _cleaned(text: str) -> bytes:
    return text.encode().translate(None, _CONTROLS)


def _take(parent: Element, depth: int, *, is_closed: bool) -> Iterator[tuple[str, Element]]:
    """Removes what it yields. The last child of an open element may be open too."""
    count = len(parent) if is_closed else max(0, len(parent) - 1)
    for number, child in enumerate(parent):
        if depth > 1:
            yield from _take(child, depth - 1, is_closed=number < count)
        elif number < count:
            yield parent.tag, child
    del parent[:count]

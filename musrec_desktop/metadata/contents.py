"""Reading a file as the tracks that it holds, by a CUE sheet or by its chapters."""

import os
from collections.abc import Iterator
from functools import lru_cache

from musrec_desktop.metadata.cue_folders import (
    FolderSheets,
    SheetFiles,
    SheetMatch,
    comparable_name,
)
from musrec_desktop.metadata.cue_sheets import SheetError, parse_sheet, sheet_of_chapters
from musrec_desktop.metadata.cue_tracks import cut_file
from musrec_desktop.metadata.reading import metadata_of, read_file
from musrec_desktop.metadata.record import Contents, FileTrack, disc_in_file_name
from musrec_desktop.metadata.stored import Fields, Tag

_folder_sheets = lru_cache(maxsize=4)(FolderSheets)  # a folder's files are read one after another


def read_contents(
    root: bytes, relative: bytes, sheets: SheetFiles, encoding: str = ""
) -> tuple[Contents, bool]:
    """The file's tracks, cut by the first CUE sheet that fits, and whether all sheets were read.

    `encoding` is what the file's legacy text and its sheet are in. Raises OSError.
    """
    name, stored = os.path.basename(root + relative), read_file(root + relative)
    own = metadata_of(stored, relative or name, encoding)
    embedded = [text for tag in stored.tags for text in tag.get("cuesheet", ()) if text.strip()]
    if not sheets.names and not embedded and len(stored.chapters) < 2:
        return Contents(own), True
    beside = _folder_sheets(sheets, encoding)
    if not beside.all_read:
        _folder_sheets.cache_clear()
    problems = dict(beside.problems_for(name))

    def note(sheet_name: bytes, error: SheetError) -> None:
        problem = str(error) if sheet_name else f"Its embedded CUE sheet is faulty. {error}"
        problems[os.fsdecode(sheet_name or name)] = problem

    matches = beside.matches(name)
    for text in embedded:
        try:
            matches += _embedded_matches(text, name, stored.tags, encoding)
        except SheetError as error:
            note(b"", error)
    if len(stored.chapters) > 1:
        try:
            if len((chapters := sheet_of_chapters(stored.chapters, own.duration)).tracks) > 1:
                matches.append(SheetMatch(b"", chapters, ""))
        except SheetError as error:
            note(name, error)
    for match in matches:
        try:
            spans = _with_disc(cut_file(own, match.sheet, match.file), name, match.name)
        except SheetError as error:
            note(match.name, error)
        else:
            return Contents(own, spans, match.name, [*problems.items()]), beside.all_read
    return Contents(own, sheet_problems=[*problems.items()]), beside.all_read


def _with_disc(spans: list[FileTrack], *names: bytes) -> list[FileTrack]:
    """An image's tracks, on the disc that its name or its sheet's gives if they have none."""
    disc = next(filter(None, map(disc_in_file_name, names)), 0)
    return [
        span._replace(metadata=span.metadata._replace(disc=span.metadata.disc or disc))
        if span.cue_track
        else span
        for span in spans
    ]


def _embedded_matches(
    text: str, name: bytes, tags: list[Tag], encoding: str
) -> Iterator[SheetMatch]:
    """Parse an embedded CUE sheet, with foobar2000's fields like CUE_TRACK01_COMPOSER."""
    fields = Fields(tags, encoding)
    sheet = parse_sheet(fields.repaired(text))
    for track in sheet.tracks:
        prefix = f"cue_track{track.number:02}_"
        for key in fields.names_starting(prefix):
            track.fields[key.removeprefix(prefix).replace("artist", "performer")] = fields.text(key)
    for file in sheet.files:
        if len(sheet.files) == 1 or comparable_name(file) == comparable_name(os.fsdecode(name)):
            yield SheetMatch(b"", sheet, file)

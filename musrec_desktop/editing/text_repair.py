"""Repairing tags that were stored in a legacy encoding and read as Latin-1. Files never change."""

import os
from collections.abc import Sequence
from functools import cache

from musrec_desktop.library.database import Library
from musrec_desktop.library.fields import Track
from musrec_desktop.library.scan.inventory import file_of, set_encoding
from musrec_desktop.library.scan.walk import sheets_in_folder
from musrec_desktop.metadata.contents import read_contents
from musrec_desktop.metadata.record import FileTrack, Metadata

ENCODINGS = {
    "": "As stored (no repair)",
    "cp1251": "Cyrillic (Windows-1251)",
    "koi8-r": "Cyrillic (KOI8-R)",
    "cp1250": "Central European (Windows-1250)",
    "cp1252": "Western (Windows-1252)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp874": "Thai (Windows-874)",
    "cp932": "Japanese (Shift-JIS)",
    "gb18030": "Simplified Chinese (GBK)",
    "cp950": "Traditional Chinese (Big5)",
    "cp949": "Korean (EUC-KR)",
    "utf-8": "Unicode (UTF-8)",
}


def preview(tracks: Sequence[Track], encoding: str) -> list[Metadata]:
    sheets_in = cache(sheets_in_folder)

    @cache
    def spans_of(path: bytes) -> Sequence[FileTrack]:
        return read_contents(path, b"", sheets_in(os.path.dirname(path)), encoding)[0].spans

    return [
        min(spans_of(track.path), key=lambda span: abs(span.start - track.start)).metadata
        for track in tracks
    ]


def repair(library: Library, encodings: dict[int, str]) -> dict[int, str]:
    """Have the next scan read these tracks in these encodings. Returns those that undo it."""
    with library.writing():
        # The tracks of a CUE image share a file, so what each had is noted before any changes.
        earlier = {one: file.encoding for one in encodings if (file := file_of(library, one))}
        for track_id, encoding in encodings.items():
            set_encoding(library, track_id, encoding)
    return earlier

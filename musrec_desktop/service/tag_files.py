"""Importing and exporting tags."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from musrec_desktop.library.database import Library
from musrec_desktop.library.known_tags import TagBook
from musrec_desktop.library.subjects import subjects_of
from musrec_desktop.library.tag_csv import read_tag_csv, write_tag_csv
from musrec_desktop.library.tag_sets import add_imported
from musrec_desktop.library.tracks import all_tracks
from musrec_desktop.text import counted

_NAMES_SHOWN = 3


class ImportReport(NamedTuple):
    tags: int
    tracks: int
    unmatched: list[str]

    def __str__(self) -> str:
        text = f"Imported {counted(self.tags, 'tag')} for {counted(self.tracks, 'track')}."
        if self.unmatched:
            names = "; ".join(self.unmatched[:_NAMES_SHOWN])
            more = "; and others" if len(self.unmatched) > _NAMES_SHOWN else ""
            text += f" Kept for later, as no track matches yet: {names}{more}."
        return text


def import_tags(library: Library, path: Path) -> ImportReport:
    imported = read_tag_csv(path)
    add_imported(library, imported)
    wanted = {subject.key for subject in imported}
    hits = [
        wanted & {subject.key for subject in subjects_of(track)} for track in all_tracks(library)
    ]
    matched = set().union(*hits)
    return ImportReport(
        tags=sum(map(len, imported.values())),
        tracks=sum(map(bool, hits)),
        unmatched=[
            " - ".join(filter(None, [subject.artist, subject.title]))
            for subject in imported
            if subject.key not in matched
        ],
    )


def export_tags(library: Library, path: Path) -> None:
    """Every track's known tags. Inferred ones are left out, or importing would make them facts."""
    write_tag_csv(path, _known_rows(library))


def _known_rows(library: Library) -> Iterator[tuple[str, str, str, float]]:
    book = TagBook(library)
    for track in all_tracks(library):
        artist, title = track.artist, track.title
        yield from [(artist, title, tag.name, tag.weight) for tag in book.known(track)]

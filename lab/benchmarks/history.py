"""Importing history and copying playlists: python -m lab.benchmarks.history LIBRARY"""

import os
import subprocess
import sys
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from lab.benchmarks.measuring import seconds
from lab.options import library_file
from lab.report import table
from musrec_desktop.library.backups import back_up_if_due
from musrec_desktop.library.database import Library
from musrec_desktop.library.tracks import all_tracks
from musrec_desktop.playlists.stored import create_playlist
from tests import history_files

ROWS = 100_000
# What iTunes writes for every track besides, which doubles the file.
_ITUNES_EXTRAS = {
    "Size": 7_866_542, "Disc Number": 1, "Disc Count": 1, "Track Number": 11, "Track Count": 12,
    "Year": 2015, "Bit Rate": 256, "Sample Rate": 44_100, "Persistent ID": "0123456789ABCDEF",
    "Track Type": "File", "File Folder Count": 5, "Library Folder Count": 1, "Genre": "Rock",
    "Kind": "MPEG audio file", "Album Artist": "Somebody", "Artwork Count": 1,
}  # fmt: skip
_WRITERS = {
    "iTunes XML": partial(history_files.write_itunes, **_ITUNES_EXTRAS),
    "Rhythmbox": history_files.write_rhythmbox,
    "Strawberry": history_files.write_strawberry,
    "Last.fm CSV": partial(history_files.write_lastfm_csv, header=False),
    "Last.fm JSON": history_files.write_lastfm_json,
    "ListenBrainz": history_files.write_listenbrainz,
}


def foreign_rows(library: Library) -> list[history_files.Row]:
    """One play in each, of every track in turn, with paths from another computer."""
    return [
        history_files.Row(
            f"/D:/Music/{'/'.join(Path(os.fsdecode(track.path)).parts[-3:])}",
            track.artist,
            track.title,
            track.album,
            track.duration,
            plays=1,
            stars=number % 6,
            loved=number % 50 == 0,
        )
        for number, track in enumerate(islice(cycle(all_tracks(library)), ROWS))
    ]


def history(library: Library) -> dict[str, str]:
    """Whole commands, each on a fresh copy of the library."""
    rows, figures = foreign_rows(library), {}
    with TemporaryDirectory() as name:
        folder = Path(name)

        def run(*words: object) -> str:
            command = [sys.executable, "-m", "musrec_desktop", "--library", copy.path, *words]
            quietly = {"stdin": subprocess.DEVNULL, "capture_output": True}
            return f"{seconds(partial(subprocess.run, command, check=True, **quietly)):.1f} s"

        for number, (kind, write) in enumerate(_WRITERS.items()):
            library.back_up(folder / f"{number}.db")
            copy = Library.open(folder / f"{number}.db")
            back_up_if_due(copy)  # as the scan that made it would have
            file = write(folder / "history", rows)
            figures[f"`musrec import-history`, {ROWS:,} rows, {kind}"] = run("import-history", file)
            file.unlink()
        create_playlist(copy, "Phone", range(1, 1001))
        copying = "export-playlist", "Phone", folder / "phone/Phone.m3u8", "--copy"
        figures["`musrec export-playlist --copy`, 1,000 small files"] = run(*copying)
        figures["`musrec export-playlist --copy`, unchanged"] = run(*copying)
    return figures


@click.command()
@library_file
def benchmark(path: Path) -> None:
    print(table(["Command", "Time"], history(Library.open(path)).items()))


if __name__ == "__main__":
    benchmark()

"""`musrec import-playlist` and `export-playlist`"""

from pathlib import Path

import click

from musrec_desktop.cli import options
from musrec_desktop.cli.output import note
from musrec_desktop.library.database import Library
from musrec_desktop.metadata.m3u import write_m3u
from musrec_desktop.service import playlist_files
from musrec_desktop.service.answers import playlist_tracks


@click.command("import-playlist")
@click.argument("m3u", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@options.with_library
def import_playlist(library: Library, m3u: Path) -> None:
    note(str(playlist_files.import_playlist(library, m3u)))


@click.command("export-playlist")
@click.argument("name")
@click.argument("m3u", type=click.Path(dir_okay=False, path_type=Path))
@options.with_library
def export_playlist(library: Library, name: str, m3u: Path) -> None:
    write_m3u(m3u, playlist_tracks(library, name))

"""`musrec import-playlist` and `export-playlist`"""

from pathlib import Path

import click

from musrec_desktop.cli import options
from musrec_desktop.cli.output import note, run_with_progress
from musrec_desktop.core.answers import playlist_tracks
from musrec_desktop.errors import UserError
from musrec_desktop.library.database import Library
from musrec_desktop.library.search.storage import current_catalogue
from musrec_desktop.metadata.m3u import write_m3u
from musrec_desktop.playlists import playlist_files
from musrec_desktop.playlists.copying.copy import LOSSY_FORMATS, PlaylistCopy
from musrec_desktop.runtime.workers import WorkerPool, core_count


@click.command("import-playlist")
@click.argument("m3u", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@options.with_library
def import_playlist(library: Library, m3u: Path) -> None:
    note(str(playlist_files.import_playlist(library, m3u)))


@click.command("export-playlist")
@click.argument("name")
@click.argument("m3u", type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--copy", is_flag=True, help="Copy the music beside the playlist, making the folder if need be."
)
@click.option(
    "--convert",
    type=click.Choice(list(LOSSY_FORMATS), case_sensitive=False),
    help="With --copy, convert lossless files to this format.",
)
@options.with_library
def export_playlist(
    library: Library, name: str, m3u: Path, copy: bool, convert: str | None
) -> None:
    if convert and not copy:
        raise click.UsageError("--convert needs --copy")
    tracks = playlist_tracks(library, name)
    if not copy:
        write_m3u(m3u, tracks)
        return
    _, catalogue = current_catalogue(library)
    with WorkerPool(core_count()) as pool:
        job = PlaylistCopy(
            library, catalogue, [track.id for track in tracks], m3u, convert or "", pool
        )
        run_with_progress(iter(job))
    for track, reason in job.report.failures:
        note(f"Could not copy {track.headline}: {reason}")
    if job.report.failures:
        raise UserError(str(job.report))
    note(str(job.report))

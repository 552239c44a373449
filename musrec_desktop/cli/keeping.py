"""Commands that put things into the library, or take them out."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from musrec_desktop.cli import options
from musrec_desktop.cli.output import note, run_with_progress
from musrec_desktop.errors import UserError
from musrec_desktop.recommend.method_names import DEFAULT_METHOD
from musrec_desktop.text import counted

if TYPE_CHECKING:
    from musrec_desktop.library.database import Library


@click.command()
@click.argument("folders", nargs=-1, type=click.Path(path_type=Path))
@click.option("--jobs", type=click.IntRange(1, 64), help="Worker processes. Default: one a core.")
@click.option("--retry", is_flag=True, help="Try again the files that could not be read.")
@click.option(
    "--forget-missing",
    is_flag=True,
    help="Forget tracks whose files are not there, and their history: in FOLDERS, or else in all.",
)
@options.quiet_json
@options.with_library
def scan(
    library: "Library",
    folders: tuple[Path, ...],
    jobs: int | None,
    retry: bool,
    forget_missing: bool,
) -> None:
    """Add folders, or rescan the known ones, and analyse what is new."""
    from musrec_desktop.jobs.analysis import scan_and_analyse
    from musrec_desktop.jobs.workers import WorkerPool, core_count
    from musrec_desktop.library import missing
    from musrec_desktop.library.backups import back_up_if_due
    from musrec_desktop.library.roots import add_roots, all_roots, stored_form
    from musrec_desktop.service.problems import problems, retry_failed, summary

    back_up_if_due(library)
    add_roots(library, folders)
    if not all_roots(library):
        raise UserError("No folder is known yet; name one, as in: musrec scan ~/Music")
    if retry:
        retry_failed(library)
    with WorkerPool(jobs or core_count()) as pool:
        run_with_progress(scan_and_analyse(library, pool))
    if forget_missing:
        places = list(map(stored_form, folders)) or [b""]
        count = sum(missing.forget_missing(library, place) for place in places)
        note(f"Forgot {counted(count, 'track')}.")
    _prepare_answers(library)
    back_up_if_due(library)
    for path, reason in problems(library):
        note(f"Could not read {path}: {reason}")
    note(summary(library))


@click.command("import-tags")
@click.argument("csv", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@options.quiet_json
@options.with_library
def import_tags(library: "Library", csv: Path) -> None:
    """Add tags from a CSV file.

    Its columns are artist, title, tag and weight (0 to 100). An empty title tags the artist.
    """
    from musrec_desktop.service import tag_files

    note(str(tag_files.import_tags(library, csv)))
    _prepare_answers(library)


@click.command("export-tags")
@click.argument("csv", type=click.Path(dir_okay=False, path_type=Path))
@options.with_library
def export_tags(library: "Library", csv: Path) -> None:
    """Write every track's known tags as the CSV that import-tags reads."""
    from musrec_desktop.service import tag_files

    tag_files.export_tags(library, csv)


@click.command("import-playlist")
@click.argument("m3u", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@options.with_library
def import_playlist(library: "Library", m3u: Path) -> None:
    """Make a playlist from an M3U or M3U8 file."""
    from musrec_desktop.service import playlist_files

    note(str(playlist_files.import_playlist(library, m3u)))


@click.command("export-playlist")
@click.argument("name")
@click.argument("m3u", type=click.Path(dir_okay=False, path_type=Path))
@options.with_library
def export_playlist(library: "Library", name: str, m3u: Path) -> None:
    """Write a playlist as an M3U8 file."""
    from musrec_desktop.metadata.m3u import write_m3u
    from musrec_desktop.service.answers import playlist_tracks

    write_m3u(m3u, playlist_tracks(library, name))


@click.command()
@click.confirmation_option(prompt="Set the library aside and go back to its newest backup?")
@click.pass_obj
def restore(library_path: Path | None) -> None:
    """Go back to the newest backup that is not damaged."""
    from musrec_desktop.library import backups, database

    path = library_path or database.default_path()
    if backups.is_in_use(path):
        raise UserError("The library is open elsewhere; close musrec's window first")
    note(str(backups.restore(path)))


def _prepare_answers(library: "Library") -> None:
    """Refit now, so that the next question is answered at once."""
    from musrec_desktop.jobs.refit import refit_if_needed

    refit_if_needed(library, DEFAULT_METHOD)


COMMANDS = [scan, import_tags, export_tags, import_playlist, export_playlist, restore]

"""Commands that put things into the library, or take them out."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from musrec_desktop.cli import options
from musrec_desktop.cli.output import note, run_with_progress
from musrec_desktop.errors import UserError
from musrec_desktop.recommend.names import DEFAULT_METHOD

if TYPE_CHECKING:
    from musrec_desktop.library.database import Library


@click.command()
@click.argument("folders", nargs=-1, type=click.Path(path_type=Path))
@click.option("--jobs", type=click.IntRange(1, 64), help="Worker processes. Default: one a core.")
@click.option("--json", is_flag=True, hidden=True, expose_value=False)
@options.with_library
def scan(library: "Library", folders: tuple[Path, ...], jobs: int | None) -> None:
    """Add folders, or rescan the known ones, and analyse what is new."""
    from musrec_desktop.jobs.analysis import scan_and_analyse
    from musrec_desktop.jobs.workers import WorkerPool, core_count
    from musrec_desktop.library.roots import add_root, all_roots
    from musrec_desktop.service.problems import problems, summary

    with library.writing():
        for folder in folders:
            add_root(library, folder)
    if not all_roots(library):
        raise UserError("No folder is known yet; name one, as in: musrec scan ~/Music")
    with WorkerPool(jobs or core_count()) as pool:
        run_with_progress(scan_and_analyse(library, pool))
    _prepare_answers(library)
    for path, reason in problems(library):
        note(f"Could not read {path}: {reason}")
    note(summary(library))


@click.command("import-tags")
@click.argument("csv", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--json", is_flag=True, hidden=True, expose_value=False)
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


def _prepare_answers(library: "Library") -> None:
    """Refit now, so that the next question is answered at once."""
    from musrec_desktop.jobs.refit import refit_if_needed

    refit_if_needed(library, DEFAULT_METHOD)


COMMANDS = [scan, import_tags, export_tags]

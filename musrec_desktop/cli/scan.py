"""`musrec scan`"""

from pathlib import Path

import click

from musrec_desktop.cli import options
from musrec_desktop.cli.output import note, run_with_progress
from musrec_desktop.core.indexer import scan_and_analyse
from musrec_desktop.errors import UserError
from musrec_desktop.history import forgetting
from musrec_desktop.library.backups import back_up_if_due
from musrec_desktop.library.database import Library
from musrec_desktop.library.problems import left_out, problems, retry_failed, summary
from musrec_desktop.library.roots import add_roots, all_roots, stored_form
from musrec_desktop.recommend.method_names import DEFAULT_METHOD
from musrec_desktop.recommend.refit import refit_if_needed
from musrec_desktop.runtime.workers import WorkerPool, core_count
from musrec_desktop.text import counted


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
    library: Library,
    folders: tuple[Path, ...],
    jobs: int | None,
    retry: bool,
    forget_missing: bool,
) -> None:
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
        count = sum(forgetting.forget_missing(library, place) for place in places)
        lost = (
            f"The history of {counted(count, 'track')} went too" if count else "No history was lost"
        )
        note(f"Any missing tracks are forgotten. {lost}.")
    refit_if_needed(library, DEFAULT_METHOD)  # so that the next question is answered at once
    back_up_if_due(library)
    for path, reason in problems(library):
        note(f"Could not read {path}: {reason}")
    if others := left_out(library):
        note(others)
    note(summary(library))

"""Options and arguments that several commands take."""

import sqlite3
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from musrec_desktop.cli.output import note
from musrec_desktop.errors import UserError, describe
from musrec_desktop.files import remove_abandoned_drafts
from musrec_desktop.library.backups import back_up_if_due
from musrec_desktop.library.database import Library
from musrec_desktop.recommend.method_names import DEFAULT_METHOD, METHODS

as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
quiet_json = click.option("--json", is_flag=True, hidden=True, expose_value=False)
method = click.option(
    "--method",
    type=click.Choice(list(METHODS), case_sensitive=False),
    default=DEFAULT_METHOD,
    show_default=True,
)
files = click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path))


def count(default: int, meaning: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option(
        "-n", "count", type=click.IntRange(min=0), default=default, show_default=True, help=meaning
    )


def with_library(command: Callable[..., None]) -> Callable[..., None]:
    """Open the library and pass it as the first argument. Back it up if the command wrote."""

    @wraps(command)
    def run(**options: Any) -> None:
        remove_abandoned_drafts()
        library = Library.open(click.get_current_context().obj)
        command(library, **options)
        if library.db.conn.total_changes:
            _back_up(library)

    return run


def _back_up(library: Library) -> None:
    """Back the library up if that is due. A failure is told, but does not fail the command."""
    try:
        back_up_if_due(library)
    except (UserError, OSError, sqlite3.DatabaseError) as error:
        note(f"No backup was made. {describe(error)}")

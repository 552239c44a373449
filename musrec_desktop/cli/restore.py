"""`musrec restore`"""

from pathlib import Path

import click

from musrec_desktop.cli.output import note
from musrec_desktop.errors import UserError
from musrec_desktop.library import backups, database


@click.command()
@click.confirmation_option(prompt="Set the library aside and go back to its newest backup?")
@click.pass_obj
def restore(library_path: Path | None) -> None:
    path = library_path or database.default_path()
    if backups.is_in_use(path):
        raise UserError("The library is open elsewhere; close musrec's window first")
    note(str(backups.restore(path)))

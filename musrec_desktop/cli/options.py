"""Options and arguments that several commands take."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from musrec_desktop.recommend.names import DEFAULT_METHOD, METHODS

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
    """Open the library and pass it as the first argument."""

    @wraps(command)
    def run(**options: Any) -> None:
        from musrec_desktop.library.database import Library

        command(Library.open(click.get_current_context().obj), **options)

    return run

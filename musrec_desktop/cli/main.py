"""The `musrec` command: choosing a subcommand, and turning errors into one line."""

import io
import os
import sqlite3
import sys
from pathlib import Path

import click

from musrec_desktop.cli import asking, blind_test, keeping, online, recommend
from musrec_desktop.errors import UserError, describe

_INTERRUPTED = 130


@click.command("open", hidden=True)
@click.argument("paths", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.pass_obj
def open_window(library_path: Path | None, paths: tuple[Path, ...]) -> None:
    """Open the window, add these folders and play these files."""
    from musrec_desktop.ui.launch import launch

    launch(library_path, [path.absolute() for path in paths])


class _CommandOrPaths(click.Group):
    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in self.commands:
            if not os.path.exists(args[0]):
                ctx.fail(f"{args[0]!r} is neither a command nor a file or folder")
            args = ["open", *args]
        return super().resolve_command(ctx, args)


@click.group(
    cls=_CommandOrPaths,
    commands=[
        open_window,
        *keeping.COMMANDS,
        *asking.COMMANDS,
        *recommend.COMMANDS,
        *blind_test.COMMANDS,
        *online.COMMANDS,
    ],
    invoke_without_command=True,
    subcommand_metavar="[PATH... | COMMAND [ARGS]...]",
)
@click.option(
    "--library",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Use this library file in place of the usual one.",
)
@click.version_option(package_name="musrec_desktop", prog_name="musrec")
@click.pass_context
def musrec(context: click.Context, library: Path | None) -> None:
    """A player and recommender for your own music. Without a command, opens the window."""
    context.obj = library
    if context.invoked_subcommand is None:
        context.invoke(open_window)


def _restart_in_utf8_mode() -> None:
    """In an ASCII locale, Python cannot turn accented names into paths or arguments into text."""
    if sys.getfilesystemencoding() == "ascii" and os.environ.get("PYTHONUTF8") != "1":
        os.execve(sys.executable, sys.orig_argv, os.environ | {"PYTHONUTF8": "1"})


def run() -> None:
    _restart_in_utf8_mode()
    # Work is spread over processes; threads of numpy's own would only spin beside them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # the terminal may lack a name's letters
    try:
        musrec.main(prog_name="musrec", standalone_mode=False)
    except click.Abort:
        sys.exit(_INTERRUPTED)
    except click.ClickException as error:
        click.echo(f"musrec: {' '.join(error.format_message().split())}", err=True)
        sys.exit(error.exit_code)
    except (UserError, OSError, sqlite3.DatabaseError) as error:
        sys.exit(f"musrec: {describe(error)}")

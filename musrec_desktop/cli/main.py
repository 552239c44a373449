"""The `musrec` command: choosing a subcommand, and turning errors into one line."""

import glob
import io
import os
import sqlite3
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from musrec_desktop.errors import UserError, describe
from musrec_desktop.text import shown_path

_INTERRUPTED = 130

# Each command's module in this package, and its line in the help. The module is imported only
# when the command is chosen, so that `--help` is instant.
_COMMANDS = {
    "scan": ("scan", "Add folders, or rescan the known ones, and analyse what is new."),
    "list": ("list_tracks", "List the tracks that match a query, or all of them."),
    "edit": ("edit", "Correct metadata in the library, and on request in the files."),
    "duplicates": ("duplicates", "List each recording that the library has more than once."),
    "tags": ("tags", "Show each file's known and inferred tags, strongest first."),
    "guide": ("guide", "Show what the built-in artist guide says of each name."),
    "import-tags": ("tags", "Add tags from a CSV file."),
    "export-tags": ("tags", "Write every track's known tags as the CSV that import-tags reads."),
    "mix": ("mix", "Make a playlist from a description in words."),
    "similar": ("recommend", "Recommend more like these files."),
    "radio": ("recommend", "List what a radio station would play."),
    "journey": ("recommend", "Move smoothly from one file to another."),
    "for-you": ("recommend", "Mixes for your tastes, and forgotten favourites."),
    "map": ("recommend", "Each track's spot on the map, and the tag of its region."),
    "blind-test": ("blind_test", "Rate five recommendations from a hidden method."),
    "import-playlist": ("playlists", "Make a playlist from an M3U, PLS or XSPF file."),
    "smart-playlist": ("smart_playlists", "Save, list or delete playlists that stay current."),
    "export-playlist": ("playlists", "Write a playlist as an M3U8 file, or copy its music too."),
    "import-history": ("history", "Take plays, ratings, loves and playlists from another player."),
    "fetch-tags": ("online", "Fetch listeners' tags from Last.fm or ListenBrainz."),
    "scrobble": ("online", "Send waiting plays and loves to Last.fm or ListenBrainz."),
    "pair": ("pair", "Make or revoke the login of a phone or another player."),
    "serve": ("serve", "Serve the library to OpenSubsonic apps, without a window."),
    "restore": ("restore", "Go back to the newest backup that is not damaged."),
    "open": ("window", ""),
}


class _Text(click.types.StringParamType):
    """Text that is not a path, and so must have come in the terminal's encoding."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            str(value).encode()
        except UnicodeEncodeError:
            encoding = sys.getfilesystemencoding().upper()
            self.fail(f"“{shown_path(os.fsencode(value))}” is not {encoding} text", param, ctx)
        return value


def _load(name: str) -> click.Command:
    module, summary = _COMMANDS[name]
    members = vars(import_module(f"{__package__}.{module}")).values()
    command = next(one for one in members if isinstance(one, click.Command) and one.name == name)
    command.help = command.help or summary
    for parameter in command.params:
        if parameter.type is click.STRING:
            parameter.type = _Text()
    return command


class _CommandOrPaths(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for name, (_, summary) in _COMMANDS.items() if summary]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        return _load(cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, _COMMANDS[name][1]) for name in self.list_commands(ctx)])

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in _COMMANDS:
            if not os.path.exists(args[0]):
                ctx.fail(f"{args[0]!r} is neither a command nor a file or folder")
            args = ["open", *map(_not_an_option, args)]
        return super().resolve_command(ctx, args)


def _not_an_option(word: str) -> str:
    """`./-a.mp3` for the file `-a.mp3`. The `--` in front of it was used up by the group."""
    return os.path.join(os.curdir, word) if word.startswith("-") and os.path.exists(word) else word


@click.group(
    cls=_CommandOrPaths,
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
        context.invoke(_load("open"))


def _restart_in_utf8_mode() -> None:
    """Restart in UTF-8 mode if the locale is ASCII, which cannot name accented paths."""
    if sys.getfilesystemencoding() == "ascii" and os.environ.get("PYTHONUTF8") != "1":
        os.execve(sys.executable, sys.orig_argv, os.environ | {"PYTHONUTF8": "1"})


def _prepare_output() -> None:
    """Make sure that any name can be printed."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and sys.platform == "win32":
            stream.reconfigure(encoding="utf-8", errors=stream.errors)  # a pipe gets a code page
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # the terminal may lack a name's letters


def _arguments() -> list[str]:
    if sys.platform == "win32":
        return [word for argument in sys.argv[1:] for word in _expanded(argument)]
    return sys.argv[1:]


def _expanded(word: str) -> list[str]:
    """What `~`, `*` and `?` stand for, which Windows' shells leave to the program.

    Click's own expansion also reads `[`, `$` and `%`, and so takes `a[1].mp3` for `a1.mp3`.
    """
    word = os.path.expanduser(word) if word.startswith(("~/", "~\\")) else word
    is_pattern = "*" in word or "?" in word  # which no file's name can hold
    return (is_pattern and sorted(glob.glob(word.replace("[", "[[]")))) or [word]


def run() -> None:
    _restart_in_utf8_mode()
    # Work is spread over processes; threads of numpy's own would only spin beside them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    _prepare_output()
    try:
        musrec.main(_arguments(), prog_name="musrec", standalone_mode=False)
    except click.Abort:
        sys.exit(_INTERRUPTED)
    except click.ClickException as error:
        click.echo(f"musrec: {' '.join(error.format_message().split())}", err=True)
        sys.exit(error.exit_code)
    except (UserError, OSError, sqlite3.DatabaseError) as error:
        sys.exit(f"musrec: {describe(error)}")

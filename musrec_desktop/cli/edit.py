"""`musrec edit`"""

from collections.abc import Iterable
from pathlib import Path

import click

from musrec_desktop.cli import options
from musrec_desktop.cli.output import note
from musrec_desktop.editing import track_edits
from musrec_desktop.editing.file_writes import skip_failed_undos
from musrec_desktop.editing.file_writing import Outcome, undo_last
from musrec_desktop.errors import UserError
from musrec_desktop.library.database import Library
from musrec_desktop.library.tracks import tracks_at
from musrec_desktop.metadata.editable import editable_name
from musrec_desktop.text import counted, one_line, shown_path

_SEVERAL_VALUES = ("artist", "genre", "composer")
_AFTER_FAILED_UNDO = ". Try again, or add --skip-failed to give up on them"


@click.command()
@click.argument("files", nargs=-1, type=click.Path(path_type=Path))
@click.option("--set", "settings", metavar="FIELD=VALUE", multiple=True, help="Correct a field.")
@click.option("--write", is_flag=True, help="Write these corrections, or else all, to the files.")
@click.option("--revert", is_flag=True, help="Drop the corrections, and show what the files say.")
@click.option("--undo-write", is_flag=True, help="Put back what the last write to files replaced.")
@click.option(
    "--skip-failed", is_flag=True, help="With --undo-write: give up on the files that it failed on."
)
@options.quiet_json
@options.with_library
def edit(
    library: Library,
    files: tuple[Path, ...],
    settings: tuple[str, ...],
    write: bool,
    revert: bool,
    undo_write: bool,
    skip_failed: bool,
) -> None:
    """Correct metadata in the library, and with --write in the files.

    The fields are title, artist, album, album_artist, composer, genre, year, number, disc and bpm.
    Put ; between several artists or genres. An empty value clears a field.
    """
    if undo_write:
        if files or settings or write or revert:
            raise click.UsageError("--undo-write takes no FILE and no other option")
        if skip_failed:
            note(f"Gave up on putting back {counted(skip_failed_undos(library), 'file')}.")
        else:
            _report("Put back", undo_last(library), _AFTER_FAILED_UNDO)
        return
    if skip_failed:
        raise click.UsageError("--skip-failed needs --undo-write")
    if not files or not (settings or write or revert):
        raise click.UsageError("Name a FILE, and give --set FIELD=VALUE, --write or --revert")
    if revert and (settings or write):
        raise click.UsageError("--revert goes with neither --set nor --write")
    typed = _typed_values(settings)
    ids = list(dict.fromkeys(track.id for track in tracks_at(library, files)))
    if revert:
        corrected = sum(bool(track_edits.corrected_fields(library, one)) for one in ids)
        track_edits.revert(ids)(library)
        note(f"Dropped the corrections of {counted(corrected, 'track')}.")
    if typed:
        track_edits.correct(ids, typed)(library)
        note(f"Corrected {counted(len(ids), 'track')} in the library.")
    if write:
        _report("Wrote", track_edits.write(library, ids, typed))


def _typed_values(settings: Iterable[str]) -> dict[str, str]:
    typed: dict[str, str] = {}
    for setting in settings:
        field, equals, text = setting.partition("=")
        if not equals:
            raise click.UsageError(f"--set needs FIELD=VALUE, not “{one_line(setting)}”")
        if (name := editable_name(field)) in typed and name not in _SEVERAL_VALUES:
            raise click.UsageError(f"--set gives {name} twice")
        typed[name] = f"{typed[name]}; {text}" if name in typed else text
    return typed


def _report(did: str, outcomes: Iterable[Outcome], advice: str = "") -> None:
    done = failed = 0
    for track, problem in outcomes:
        done, failed = done + (not problem), failed + bool(problem)
        if problem:
            note(f"{shown_path(track.address)}: {problem}")
    if failed:
        raise UserError(f"{did} {counted(done, 'file')}; {failed:,} could not be changed{advice}")
    note(f"{did} {counted(done, 'file')}.")

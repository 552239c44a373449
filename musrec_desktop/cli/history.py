"""`musrec import-history`"""

import sys
from itertools import takewhile
from pathlib import Path

import click

from musrec_desktop.cli import options
from musrec_desktop.cli.output import note, print_json
from musrec_desktop.history.importing.plan import plan_import
from musrec_desktop.history.importing.preview import apply_import, preview_of, undo_last_import
from musrec_desktop.library.database import Library
from musrec_desktop.runtime.garbage import collection_paused

_MOST_NAMED = 10


@click.command("import-history")
@click.argument(
    "file", required=False, type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@click.option("--dry-run", is_flag=True, help="Show what matches, and change nothing.")
@click.option("--yes", is_flag=True, help="Do not ask first. Without a terminal it never does.")
@click.option("--undo", is_flag=True, help="Take back the last import, in place of FILE.")
@options.as_json
@options.with_library
@collection_paused()
def import_history(
    library: Library, file: Path | None, dry_run: bool, yes: bool, undo: bool, as_json: bool
) -> None:
    """Take plays, dates, ratings, loves and playlists from another player.

    FILE is the XML library of iTunes, Music or MusicBee, Rhythmbox's rhythmdb.xml, strawberry.db,
    clementine.db, or an export of Last.fm or ListenBrainz. It is only read.
    """
    if undo == bool(file) or (undo and dry_run):
        raise click.UsageError("Give either a FILE to import, or --undo alone")
    if not file:
        note(f"Undid the import from {undo_last_import(library).result}.")
        return
    plan = plan_import(library, file)
    preview = preview_of(plan)
    if as_json:
        print_json(
            {
                "artist": song.artist,
                "title": song.title,
                "location": song.path or None,
                "path": match and match.track.path,
                "matched_by": match and match.by,
            }
            for song, match in plan.matches.items()
        )
    note(preview.matched)
    for song, _, _ in takewhile(lambda row: not row[1], preview.rows[:_MOST_NAMED]):
        note(f"  Not found: {song}")
    note(preview.changes)
    if not dry_run and not plan.change.is_empty:
        if sys.stdin.isatty() and not yes:
            click.confirm("Import?", default=True, abort=True, err=True)
        apply_import(plan.change)(library)
        note("Imported. To take it back: musrec import-history --undo")

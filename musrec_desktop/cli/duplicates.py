"""`musrec duplicates`"""

from collections.abc import Iterator

import click

from musrec_desktop.cli import options
from musrec_desktop.cli.json_columns import json_columns
from musrec_desktop.cli.output import note, print_json, print_table
from musrec_desktop.editing.duplicates.choosing import COPY_COLUMNS, Duplicates, find_duplicates
from musrec_desktop.library.database import Library
from musrec_desktop.library.fields import FIELDS
from musrec_desktop.library.hidden_duplicates import (
    hidden_tracks,
    hidings_for,
    set_hidings,
    showings_for,
)
from musrec_desktop.library.search.catalogue import Catalogue
from musrec_desktop.library.search.storage import current_catalogue
from musrec_desktop.text import counted


@click.command("duplicates")
@click.option(
    "--hide", is_flag=True, help="Hide the copies that are marked “Hide”, but not “Hide?”."
)
@click.option("--unhide", is_flag=True, help="First show every hidden copy again.")
@options.as_json
@options.with_library
def duplicates(library: Library, hide: bool, unhide: bool, as_json: bool) -> None:
    """List each recording that the library has more than once, with its best copy first.

    A hidden copy's file stays as it is, and its history shows on the copy that is kept.
    """
    if unhide:
        shown = [track.id for track, _ in hidden_tracks(library)]
        set_hidings(library, showings_for(library, shown))
        note(f"Showed {counted(len(shown), 'track')} again.")
    _, catalogue = current_catalogue(library)
    found = find_duplicates(library, catalogue)
    if as_json:
        print_json(_json_lines(catalogue, found))
    elif found:
        rows = (
            [copy.track.headline if copy is one.copies[0] else "", *row]
            for one in found
            for copy, row in zip(one.copies, one.rows(), strict=True)
        )
        print_table(["Recording", *COPY_COLUMNS], rows)
    else:
        note("No recording is in the library twice.")
    if hide:
        kept_ids = {one: kept for _, own, is_sure in found if is_sure for one, kept in own.items()}
        with library.writing():
            set_hidings(library, hidings_for(library, kept_ids))
        note(f"Hid {counted(len(kept_ids), 'track')}. To undo that, add --unhide.")


def _json_lines(catalogue: Catalogue, found: list[Duplicates]) -> Iterator[dict[str, object]]:
    rows = catalogue.rows_of(copy.track.id for one in found for copy in one.copies)
    columns = json_columns(catalogue, rows, FIELDS).items()
    tracks = ({key: own[places[at]] for key, (own, places) in columns} for at in range(len(rows)))
    for copies, kept_ids, is_sure in found:
        yield {
            "tracks": [next(tracks) for _ in copies],
            "redundant": [copy.track.id for copy in copies if copy.track.id in kept_ids],
            "sure": is_sure,
        }

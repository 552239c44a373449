"""`musrec list`"""

import click
import numpy as np

from musrec_desktop.cli import options
from musrec_desktop.cli.json_columns import json_columns, print_json_columns
from musrec_desktop.cli.output import note, print_table
from musrec_desktop.core.answers import matching_rows, playlist_tracks, recommender_for
from musrec_desktop.library.database import Library
from musrec_desktop.library.fields import FIELDS
from musrec_desktop.library.search.prefixes import field_help
from musrec_desktop.mixes.search import query_advice
from musrec_desktop.text import clock

_FIELDS_HELP = "\b\n" + "\n".join(f"{syntax:<38}{meaning}" for syntax, meaning in field_help())


@click.command("list", context_settings={"ignore_unknown_options": True}, epilog=_FIELDS_HELP)
@click.argument("query", nargs=-1)
@click.option("--playlist", metavar="NAME", help="Only this playlist's tracks, in its order.")
@options.as_json
@options.with_library
def list_tracks(
    library: Library, query: tuple[str, ...], playlist: str | None, as_json: bool
) -> None:
    """List the tracks that match a query, or all of them.

    Every word must match a title, artist, album, composer or tag. Put - before one to exclude it,
    OR between choices, and parentheses around a group. Quote what the shell would take, as in
    musrec list 'genre:jazz (rating:>=4 OR loved:yes)'.
    """
    for word in query:
        if word.startswith("--"):
            raise click.NoSuchOption(word)
    catalogue, rows = matching_rows(library, " ".join(query))
    if playlist:
        listed = catalogue.rows_of(track.id for track in playlist_tracks(library, playlist))
        rows = listed[np.isin(listed, rows)]
    if not len(rows) and (
        advice := query and query_advice(recommender_for(library).search, " ".join(query))
    ):
        note(advice)
    if as_json:
        print_json_columns(json_columns(catalogue, rows, FIELDS))
    elif len(rows):
        print_table(
            ["Artist", "Title", "Album", "Length", "Status"],
            ([t.artist, t.title, t.album, clock(t.duration), t.status] for t in catalogue.at(rows)),
        )
    else:
        note(
            "No track matches."
            if query or playlist
            else "The library is empty; try: musrec scan ~/Music"
        )

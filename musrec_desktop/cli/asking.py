"""Commands that ask about tracks."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from musrec_desktop.cli import options
from musrec_desktop.cli.output import names_of, note, print_json, print_table
from musrec_desktop.text import clock

if TYPE_CHECKING:
    from musrec_desktop.library.database import Library
    from musrec_desktop.tags.merging import Tag


@click.command("list", context_settings={"ignore_unknown_options": True})
@click.argument("query", nargs=-1)
@options.as_json
@options.with_library
def list_tracks(library: "Library", query: tuple[str, ...], as_json: bool) -> None:
    """List the tracks that match a query, or all of them.

    Words match titles, artists, albums and tags. Narrow one with artist:, album:, title:, tag: or
    year:1990-1999, and put - before it to exclude.
    """
    from musrec_desktop.service.answers import matching_tracks

    for word in query:
        if word.startswith("--"):
            raise click.NoSuchOption(word)
    tracks = matching_tracks(library, " ".join(query))
    if as_json:
        print_json(
            {
                "id": track.id,
                **names_of(track),
                "album": track.album,
                "duration": round(track.duration, 3),
                "status": track.status,
            }
            for track in tracks
        )
    elif tracks:
        print_table(
            ["Artist", "Title", "Album", "Length", "Status"],
            ([t.artist, t.title, t.album, clock(t.duration), t.status] for t in tracks),
        )
    else:
        note("No track matches." if query else "The library is empty; try: musrec scan ~/Music")


@click.command()
@options.files
@options.count(10, "At most this many inferred tags.")
@options.method
@options.as_json
@options.with_library
def tags(
    library: "Library", files: tuple[Path, ...], count: int, method: str, as_json: bool
) -> None:
    """Show each file's known and inferred tags, strongest first."""
    from musrec_desktop.library.tracks import track_at
    from musrec_desktop.service.answers import recommender_for

    tracks = [track_at(library, file) for file in files]
    recommender = recommender_for(library, method)
    for track in tracks:
        found = recommender.tags(track, count)
        if as_json:
            print_json([{"path": os.fsdecode(track.path), "tags": list(map(_tag_entry, found))}])
        elif found:
            click.echo(track.headline)
            print_table(["Tag", "Weight", "Source"], map(_tag_cells, found))
        else:
            click.echo(f"{track.headline}: no tags")


def _tag_entry(tag: "Tag") -> dict[str, object]:
    weight = round(tag.weight, 2)
    return {"name": tag.name, "weight": weight, "source": tag.source, "doubted": tag.doubted}


def _tag_cells(tag: "Tag") -> list[str]:
    doubt = ", but does not sound like it" if tag.doubted else ""
    return [tag.name, f"{tag.weight:6.0f}", tag.source + doubt]


COMMANDS = [list_tracks, tags]

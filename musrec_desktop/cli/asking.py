"""Commands that ask about tracks."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from musrec_desktop.cli import options
from musrec_desktop.cli.output import names_of, note, print_json, print_table
from musrec_desktop.errors import UserError
from musrec_desktop.recommend.names import DEFAULT_METHOD
from musrec_desktop.service.wishes import Wishes
from musrec_desktop.text import clock, shown_path

if TYPE_CHECKING:
    from musrec_desktop.library.database import Library
    from musrec_desktop.library.tracks import Track
    from musrec_desktop.service.advisor import Advisor, Recommendation


@click.command("list", context_settings={"ignore_unknown_options": True})
@click.argument("query", nargs=-1)
@options.as_json
@options.with_library
def list_tracks(library: "Library", query: tuple[str, ...], as_json: bool) -> None:
    """List the tracks that match a query, or all of them.

    Words match titles, artists, albums and tags. Narrow one with artist:, album:, title:, tag: or
    year:1990-1999, and put - before it to exclude.
    """
    from musrec_desktop.jobs.refit import current_fit
    from musrec_desktop.library.tracks import all_tracks
    from musrec_desktop.service.catalogue import Catalogue
    from musrec_desktop.service.search import search

    for word in query:
        if word.startswith("--"):
            raise click.NoSuchOption(word)
    catalogue = Catalogue(all_tracks(library))
    fit = current_fit(library, DEFAULT_METHOD) if query else None
    rows = catalogue.order()
    tracks = catalogue.tracks[rows[search(catalogue, fit, " ".join(query))[rows]]]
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
    elif len(tracks):
        print_table(
            ["Artist", "Title", "Album", "Length", "Status"],
            ([t.artist, t.title, t.album, clock(t.duration), t.status] for t in tracks),
        )
    else:
        note(
            "No track matches."
            if len(catalogue)
            else "The library is empty; try: musrec scan ~/Music"
        )


@click.command()
@options.files
@options.count(10, "How many tracks.")
@click.option("--each", is_flag=True, help="Answer for each file on its own.")
@options.method
@options.as_json
@options.with_library
def similar(
    library: "Library", files: tuple[Path, ...], count: int, each: bool, method: str, as_json: bool
) -> None:
    """Recommend more like these files."""
    advisor, tracks = consult(library, files, method)
    for seeds in [[track] for track in tracks] if each else [tracks]:
        results = advisor.similar([seed.id for seed in seeds], Wishes(length=count))
        if not results and (unheard := _unheard(seeds)):
            if not each:
                raise UserError(unheard)
            note(unheard)
        print_recommendations(seeds, results, as_json=as_json)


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
    advisor, tracks = consult(library, files, method)
    for track in tracks:
        found = advisor.tags(track, count)
        if as_json:
            entries = [
                {"name": t.name, "weight": round(t.weight, 2), "source": t.source} for t in found
            ]
            print_json([{"path": os.fsdecode(track.path), "tags": entries}])
        else:
            click.echo(track.headline + ("" if found else ": no tags"))
            if found:
                print_table(
                    ["Tag", "Weight", "Source"],
                    ([t.name, f"{t.weight:6.0f}", t.source] for t in found),
                )


def consult(
    library: "Library", files: tuple[Path, ...], method: str
) -> tuple["Advisor", list["Track"]]:
    from musrec_desktop.jobs.refit import current_fit
    from musrec_desktop.library.tracks import track_at
    from musrec_desktop.service.advisor import Advisor

    tracks = [track_at(library, file) for file in files]
    return Advisor(library, current_fit(library, method)), tracks


def print_recommendations(
    seeds: list["Track"], results: list["Recommendation"], *, as_json: bool
) -> None:
    if as_json:
        entries = [
            {**names_of(track), "score": round(score, 6), "why": why}
            for track, score, why in results
        ]
        print_json([{"seeds": [os.fsdecode(seed.path) for seed in seeds], "results": entries}])
        return
    if seeds:
        click.echo(f"From {'; '.join(seed.headline for seed in seeds)}")
    print_table(
        ["Artist", "Title", "Score", "Why"],
        ([track.artist, track.title, f"{score:5.2f}", why] for track, score, why in results),
    )


def _unheard(seeds: list["Track"]) -> str:
    if any(seed.status == "ready" for seed in seeds):
        return ""
    return f"{shown_path(seeds[0].path)} has not been analysed: {seeds[0].problem or 'run musrec scan'}"


COMMANDS = [list_tracks, similar, tags]

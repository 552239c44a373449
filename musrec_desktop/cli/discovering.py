"""Commands that recommend."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from musrec_desktop.cli import mixes, options
from musrec_desktop.cli.output import names_of, print_json, print_table
from musrec_desktop.errors import UserError

if TYPE_CHECKING:
    from musrec_desktop.library.database import Library


@click.command()
@mixes.seed_options
@options.count(10, "How many tracks.")
@click.option("--each", is_flag=True, help="Answer for each file on its own.")
@mixes.wish_options
@mixes.output_options
@options.with_library
def similar(library: "Library", **given: Any) -> None:
    """Recommend more like these files."""
    from musrec_desktop.service.lookup import advisor_for

    tracks, wishes = mixes.seeds_from(library, given), mixes.wishes_from(library, given)
    advisor, everything = advisor_for(library, given["method"]), []
    for seeds in [[track] for track in tracks] if given["each"] else [tracks]:
        results = advisor.similar([seed.id for seed in seeds], wishes)
        mixes.print_answer(given, seeds, results)
        everything += results
    mixes.keep(library, given, everything)


@click.command()
@mixes.seed_options
@click.option("--tag", default="", help="Start from a tag in place of tracks.")
@options.count(50, "How many tracks.")
@mixes.wish_options
@mixes.output_options
@options.with_library
def radio(library: "Library", tag: str, **given: Any) -> None:
    """List what a radio station would play."""
    from musrec_desktop.service.lookup import advisor_for
    from musrec_desktop.service.stations import Station, tune_in

    seeds = [] if tag else mixes.seeds_from(library, given)
    station = Station(tag, tuple(seed.id for seed in seeds), tag, mixes.wishes_from(library, given))
    results = tune_in(advisor_for(library, given["method"]), station, [], given["count"])
    mixes.print_answer(given, seeds, results, tag)
    mixes.keep(library, given, results)


@click.command()
@click.argument("ends", nargs=2, metavar="START END", type=click.Path(path_type=Path))
@click.option(
    "-n",
    "count",
    type=click.IntRange(2, 200),
    default=12,
    show_default=True,
    help="How many tracks in all.",
)
@mixes.output_options
@options.with_library
def journey(library: "Library", ends: tuple[Path, Path], **given: Any) -> None:
    """Move smoothly from one file to another."""
    from musrec_desktop.library.tracks import track_at
    from musrec_desktop.service.lookup import advisor_for
    from musrec_desktop.service.stations import travel

    start, end = (track_at(library, file) for file in ends)
    results = travel(advisor_for(library, given["method"]), start.id, end.id, given["count"])
    if not results:
        raise UserError(
            mixes.unheard([start]) or mixes.unheard([end]) or "Silence has no place to start or end"
        )
    mixes.print_answer(given, [start, end], results)
    mixes.keep(library, given, results)


@click.command("for-you")
@options.count(20, "How many tracks in each mix.")
@mixes.output_options
@options.with_library
def for_you(library: "Library", **given: Any) -> None:
    """Mixes for your tastes, and forgotten favourites."""
    from musrec_desktop.service.for_you import for_you
    from musrec_desktop.service.lookup import advisor_for

    advisor = advisor_for(library, given["method"])
    found = {mix.name: mix.explained(advisor) for mix in for_you(advisor, given["count"])}
    if not found:
        raise UserError("Nothing is known of your taste yet; play, love or rate some tracks first")
    for name, results in found.items():
        mixes.print_answer(given, [], results, name)
    each_once = {entry.track.id: entry for results in found.values() for entry in results}
    mixes.keep(library, given, list(each_once.values()))


@click.command("map")
@click.option("--afresh", is_flag=True, help="Lay the map out again.")
@options.as_json
@options.with_library
def show_map(library: "Library", afresh: bool, as_json: bool) -> None:
    """Each track's spot on the map, and the tag of its region."""
    from musrec_desktop.library.tracks import tracks_by_id
    from musrec_desktop.service.mapping import library_map

    ids, spots, regions, region_of = library_map(library, afresh)
    names = [region.name for region in regions] + [""]
    entries = zip(tracks_by_id(library, ids), spots.tolist(), region_of.tolist(), strict=True)
    if as_json:
        print_json(
            {**names_of(t), "x": round(x, 5), "y": round(y, 5), "region": names[at]}
            for t, (x, y), at in entries
        )
    else:
        print_table(
            ["Artist", "Title", "X", "Y", "Region"],
            ([t.artist, t.title, f"{x:.3f}", f"{y:.3f}", names[at]] for t, (x, y), at in entries),
        )


COMMANDS = [similar, radio, journey, for_you, show_map]

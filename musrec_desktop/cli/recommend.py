"""Commands that recommend."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from musrec_desktop.cli import options, recommend_options
from musrec_desktop.cli.output import names_of, print_json, print_table
from musrec_desktop.errors import UserError

if TYPE_CHECKING:
    from musrec_desktop.library.database import Library


@click.command()
@recommend_options.seed_options
@options.count(10, "How many tracks.")
@click.option("--each", is_flag=True, help="Answer for each file on its own.")
@recommend_options.steering_options
@recommend_options.output_options
@options.with_library
def similar(library: "Library", **given: Any) -> None:
    """Recommend more like these files."""
    from musrec_desktop.service.answers import recommender_for

    tracks, wanted = (
        recommend_options.seeds_from(library, given),
        recommend_options.options_from(library, given),
    )
    recommender, everything = recommender_for(library, given["method"]), []
    for seeds in [[track] for track in tracks] if given["each"] else [tracks]:
        results = recommender.similar([seed.id for seed in seeds], wanted)
        recommend_options.print_answer(given, seeds, results)
        everything += results
    recommend_options.keep(library, given, everything)


@click.command()
@recommend_options.seed_options
@click.option("--tag", default="", help="Start from a tag in place of tracks.")
@options.count(50, "How many tracks.")
@recommend_options.steering_options
@recommend_options.output_options
@options.with_library
def radio(library: "Library", tag: str, **given: Any) -> None:
    """List what a radio station would play."""
    from musrec_desktop.service.answers import recommender_for
    from musrec_desktop.service.radio import Station, next_radio_tracks

    seeds = [] if tag else recommend_options.seeds_from(library, given)
    station = Station(
        tag, tuple(seed.id for seed in seeds), tag, recommend_options.options_from(library, given)
    )
    results = next_radio_tracks(
        recommender_for(library, given["method"]), station, [], given["count"]
    )
    recommend_options.print_answer(given, seeds, results, tag)
    recommend_options.keep(library, given, results)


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
@recommend_options.output_options
@options.with_library
def journey(library: "Library", ends: tuple[Path, Path], **given: Any) -> None:
    """Move smoothly from one file to another."""
    from musrec_desktop.library.tracks import track_at
    from musrec_desktop.service.answers import recommender_for
    from musrec_desktop.service.radio import plan_journey

    start, end = (track_at(library, file) for file in ends)
    results = plan_journey(
        recommender_for(library, given["method"]), start.id, end.id, given["count"]
    )
    if not results:
        raise UserError(
            recommend_options.why_not_analysed([start])
            or recommend_options.why_not_analysed([end])
            or "Silence has no place to start or end"
        )
    recommend_options.print_answer(given, [start, end], results)
    recommend_options.keep(library, given, results)


@click.command("for-you")
@options.count(20, "How many tracks in each mix.")
@recommend_options.output_options
@options.with_library
def for_you(library: "Library", **given: Any) -> None:
    """Mixes for your tastes, and forgotten favourites."""
    from musrec_desktop.service.answers import recommender_for
    from musrec_desktop.service.for_you import for_you

    recommender = recommender_for(library, given["method"])
    found = {mix.name: mix.explained(recommender) for mix in for_you(recommender, given["count"])}
    if not found:
        raise UserError("Nothing is known of your taste yet; play, love or rate some tracks first")
    for name, results in found.items():
        recommend_options.print_answer(given, [], results, name)
    each_once = {entry.track.id: entry for results in found.values() for entry in results}
    recommend_options.keep(library, given, list(each_once.values()))


@click.command("map")
@click.option("--afresh", is_flag=True, help="Lay the map out again.")
@options.as_json
@options.with_library
def show_map(library: "Library", afresh: bool, as_json: bool) -> None:
    """Each track's spot on the map, and the tag of its region."""
    from musrec_desktop.library.tracks import tracks_by_id
    from musrec_desktop.service.library_map import library_map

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

"""The options and the output that every command for recommendations shares."""

import os
from collections.abc import Callable, Mapping, Sequence
from math import isnan
from pathlib import Path
from typing import Any

import click

from musrec_desktop.cli import options
from musrec_desktop.cli.output import names_of, note, print_json, print_table
from musrec_desktop.core.answers import matching_tracks, playlist_tracks
from musrec_desktop.errors import UserError
from musrec_desktop.library.database import Library
from musrec_desktop.library.fields import Track
from musrec_desktop.library.tracks import tracks_at
from musrec_desktop.metadata.m3u import M3U, write_m3u
from musrec_desktop.mixes.recommender import (
    LEANINGS,
    LONGEST_MINUTES,
    Recommendation,
    RecommendOptions,
)
from musrec_desktop.playlists.stored import create_playlist
from musrec_desktop.text import counted, shown_path

Decorator = Callable[[Callable[..., None]], Callable[..., None]]
_FILE = click.Path(path_type=Path)
_SEEDS_NAMED = 3


def _together(*decorators: Decorator) -> Decorator:
    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def _check_m3u(_context: click.Context, _option: click.Parameter, path: Path | None) -> Path | None:
    """Refuse a path that cannot be written, before any work is done."""
    if path:
        M3U.check(path)
    return path


def _refuse_nan(_context: click.Context, _option: click.Parameter, value: float | None) -> float:
    """Refuse NaN, which would pass any range check."""
    if value and isnan(value):
        raise click.BadParameter("it is not a number")
    return value or 0


seed_options = _together(
    click.argument("files", nargs=-1, type=_FILE),
    click.option("--query", help="Also start from the tracks that match, as in artist:abba."),
    click.option("--playlist", metavar="NAME", help="Also start from this playlist."),
)
steering_options = _together(
    click.option("--more", metavar="TAG", multiple=True, help="Push towards this tag."),
    click.option("--less", metavar="TAG", multiple=True, help="Push away from this tag."),
    click.option("--away-from", type=_FILE, multiple=True, help="Push away from this file."),
    *(
        click.option(
            f"--{name}",
            type=click.FloatRange(-1, 1),
            default=0,
            callback=_refuse_nan,
            help=f"From -1, {low}, to 1, {high}.",
        )
        for name, (low, high) in LEANINGS.items()
    ),
    click.option("--other-artists", is_flag=True, help="Leave out the seeds' artists."),
)
limit_options = _together(
    click.option(
        "--minutes",
        type=click.FloatRange(0, LONGEST_MINUTES, min_open=True),
        callback=_refuse_nan,
        help="Fill this long, in place of a number of tracks.",
    ),
    click.option("--only", metavar="QUERY", default="", help="Keep to the tracks that match."),
)
output_options = _together(
    options.method,
    options.as_json,
    click.option("--save", metavar="NAME", help="Also save the tracks as a playlist."),
    click.option(
        "--m3u",
        type=click.Path(dir_okay=False, path_type=Path),
        callback=_check_m3u,
        help="Also write them to this file.",
    ),
)


def seeds_from(library: Library, given: dict[str, Any]) -> list[Track]:
    seeds = tracks_at(library, given["files"])
    seeds += matching_tracks(library, given["query"]) if given["query"] else []
    seeds += playlist_tracks(library, given["playlist"]) if given["playlist"] else []
    if not seeds:
        raise click.UsageError(
            "No track to start from; name a FILE, or a --query or --playlist that has one"
        )
    return seeds


def options_from(library: Library, given: dict[str, Any]) -> RecommendOptions:
    """The RecommendOptions from whichever of the options the command has."""
    named = {name: value for name, value in given.items() if name in RecommendOptions._fields}
    away_from = tuple(track.id for track in tracks_at(library, given.get("away_from", ())))
    return RecommendOptions(**named)._replace(away_from=away_from, length=given["count"] or 0)


def why_not_analysed(seeds: Sequence[Track]) -> str:
    """Why nothing can be said of these, if none has been analysed."""
    if not seeds or any(seed.status == "ready" for seed in seeds):
        return ""
    return (
        f"{shown_path(seeds[0].address)} has not been analysed: "
        f"{seeds[0].problem or 'run musrec scan'}"
    )


def print_answer(
    given: dict[str, Any],
    seeds: Sequence[Track],
    results: Sequence[Recommendation],
    name: str = "",
    more_json: Mapping[str, object] | None = None,
) -> None:
    if not results and (why := why_not_analysed(seeds)):
        if not given.get("each"):
            raise UserError(why)
        note(why)
    if given["as_json"]:
        entries = [
            {**names_of(track), "score": round(score, 6), "why": why}
            for track, score, why in results
        ]
        named = ({"name": name} if name else {}) | dict(more_json or {})
        print_json(
            [{**named, "seeds": [os.fsdecode(seed.address) for seed in seeds], "results": entries}]
        )
    else:
        heads = (
            "; ".join(seed.headline for seed in seeds)
            if len(seeds) <= _SEEDS_NAMED
            else counted(len(seeds), "track")
        )
        click.echo(name or f"From {heads}")
        print_table(
            ["Artist", "Title", "Score", "Why"],
            ([t.artist, t.title, f"{score:5.2f}", why] for t, score, why in results),
        )


def save_results(
    library: Library, given: dict[str, Any], results: Sequence[Recommendation]
) -> None:
    if given["m3u"]:
        write_m3u(given["m3u"], [entry.track for entry in results])
    if given["save"]:
        create_playlist(library, given["save"], [entry.track.id for entry in results])

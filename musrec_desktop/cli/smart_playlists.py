"""`musrec smart-playlist`"""

from typing import Any

import click

from musrec_desktop.cli import options
from musrec_desktop.cli.output import note, print_json, print_table
from musrec_desktop.core.answers import smart_playlist_named, smart_playlist_tracks
from musrec_desktop.errors import UserError
from musrec_desktop.library.database import Library
from musrec_desktop.mixes import smart_playlists
from musrec_desktop.mixes.recommender import LONGEST_MINUTES
from musrec_desktop.playlists.smart import SmartPlaylist, all_smart_playlists
from musrec_desktop.text import counted


@click.command("smart-playlist", context_settings={"ignore_unknown_options": True})
@click.argument("name", required=False)
@click.argument("query", nargs=-1)
@click.option("--describe", metavar="WORDS", default="", help="Make it a mix for these words.")
@click.option("--order", type=click.Choice(list(smart_playlists.ORDERS)), help="- descends.")
@click.option("--tracks", type=click.IntRange(1, 10**6), help="At most this many tracks.")
@click.option("--minutes", type=click.IntRange(1, LONGEST_MINUTES), help="At most this long.")
@click.option("--delete", is_flag=True, help="Delete the smart playlist of this name.")
@options.as_json
@options.with_library
def smart_playlist(
    library: Library, name: str | None, query: tuple[str, ...], **given: Any
) -> None:
    """Save a query or a description as a playlist that stays current.

    It replaces a smart playlist of the same name. Without a name, this lists them all;
    list --playlist NAME shows the tracks of one.
    """
    for word in (name or "", *query):
        if word.startswith("--"):
            raise click.NoSuchOption(word)
    rules = " ".join(query), given["describe"], given["order"] or ""
    limits = given["tracks"] or 0, given["minutes"] or 0
    before = smart_playlist_named(library, name or "")
    if not name:
        _show(all_smart_playlists(library), given["as_json"])
    elif (any(rules) or any(limits)) and not given["delete"]:
        playlist = SmartPlaylist(before.id if before else 0, name, *rules, *limits)
        count = len(smart_playlist_tracks(library, playlist))  # a mistake is found before saving
        smart_playlists.save(playlist)(library)
        note(
            f"{'Changed' if before else 'Saved'} “{name}”, which now has {counted(count, 'track')}."
        )
    elif not before:
        raise UserError(f"There is no smart playlist named “{name}”")
    elif given["delete"]:
        smart_playlists.delete(before.id)(library)
    else:
        _show([before], given["as_json"])


def _show(playlists: list[SmartPlaylist], as_json: bool) -> None:
    keys = ["name", "query", "description", "order", "tracks", "minutes"]
    if as_json:
        print_json(
            {key: value or None for key, value in zip(keys, one[1:], strict=True)}
            for one in playlists
        )
    else:
        print_table(
            [key.title() for key in keys],
            ([str(value or "") for value in one[1:]] for one in playlists),
        )

"""Home's shelves of albums. They need neither the model nor the album index, which load later."""

import time
from datetime import date
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from musrec_desktop.arrays import Ints
from musrec_desktop.core.snapshot import Snapshot
from musrec_desktop.library.browse import groups
from musrec_desktop.library.fields import Opinion
from musrec_desktop.library.search.catalogue import Catalogue
from musrec_desktop.text import counted
from musrec_desktop.ui.listings.cards import group_card
from musrec_desktop.ui.listings.listing import Card
from musrec_desktop.ui.routes import Page, Route
from musrec_desktop.ui.widgets.artwork import Artwork

_DAY_SECONDS = 86_400
_RECENT_ALBUMS_SHOWN = 12
_ALBUMS_SHOWN = 12
_ROWS_CONSIDERED = 600  # enough to hold a shelf's worth of albums
_FORGOTTEN_DAYS = 45
_LOVE_AS_PLAYS = 5
_LIKED_STARS = 4
_DAYS_IN_UNIT = [(365, "year"), (30, "month"), (7, "week"), (1, "day")]


class Home(NamedTuple):
    carry_on: list[Card]
    added: list[Card]
    rediscover: list[Card]


def home(snapshot: Snapshot) -> Home:
    catalogue = snapshot.catalogue
    return Home(_carry_on(catalogue), _recently_added(catalogue), _rediscover(catalogue))


def has_history(catalogue: Catalogue) -> bool:
    return bool(catalogue.numbers["plays"].any() or catalogue.numbers["opinion"].any())


def ago(seconds: int) -> str:
    """A time since 1970 as "today", "yesterday" or "3 weeks ago"."""
    days = (date.today() - date.fromtimestamp(seconds)).days
    if days <= 1:
        return "yesterday" if days == 1 else "today"
    return next(
        f"{counted(days // size, unit)} ago" for size, unit in _DAYS_IN_UNIT if days >= size
    )


def _carry_on(catalogue: Catalogue) -> list[Card]:
    """The albums played last. A click plays one from the track after the last that was played."""
    rows = _best_of_each_album(
        catalogue, catalogue.numbers["last_played"], _RECENT_ALBUMS_SHOWN, loose=True
    )
    cards = []
    for track, album in zip(catalogue.at(rows), groups.albums_of(catalogue, rows), strict=True):
        title, ids = (album.name, album.ids) if album else (track.title, [track.id])
        following = (ids.index(track.id) + 1) % len(ids)
        reason = (
            f"Track {following + 1} of {len(ids)} is next"
            if following
            else f"Played {ago(track.last_played)}"
        )
        route, artist = Route(Page.ALBUM, ids=(track.id,)), album.artist if album else track.artist
        artwork = Artwork((track.id,))
        cards.append(
            Card(route, title, artist, ids[following:], artwork, plays=True, reason=reason)
        )
    return cards


def _recently_added(catalogue: Catalogue) -> list[Card]:
    added = catalogue.numbers["added"]
    rows = _best_of_each_album(catalogue, added + np.linspace(0.1, 0.9, len(added)), _ALBUMS_SHOWN)
    return _album_cards(catalogue, rows, [f"Added {ago(when)}" for when in added[rows].tolist()])


def _rediscover(catalogue: Catalogue) -> list[Card]:
    """Albums that were liked and have not been played lately, then unplayed ones. New each day."""
    numbers, long_ago = catalogue.numbers, time.time() - _FORGOTTEN_DAYS * _DAY_SECONDS
    albums = groups.album_name_ranks(catalogue) + 1
    is_loved, is_rated = numbers["opinion"] == Opinion.LOVED, numbers["rating"] >= _LIKED_STARS
    liking = np.bincount(albums, numbers["plays"] + _LOVE_AS_PLAYS * (is_loved | is_rated))
    played = np.flatnonzero(numbers["last_played"])
    last_played = np.zeros(len(liking), np.int64)
    np.maximum.at(last_played, albums[played], numbers["last_played"][played].astype(np.int64))
    chance = np.random.default_rng(date.today().toordinal()).random(len(liking))
    scores = np.where(liking > 0, 1 + chance * np.log1p(liking), chance) * (last_played < long_ago)
    # New arrivals have their own shelf, unless they came with a history.
    is_old = (numbers["added"] < long_ago) | (numbers["plays"] > 0)
    rows = _best_of_each_album(catalogue, scores[albums] * is_old, _ALBUMS_SHOWN)
    reasons = [
        f"Played {ago(int(last_played[album]))}"
        if last_played[album]
        else "An old favourite"
        if liking[album]
        else "Never played"
        for album in albums[rows].tolist()
    ]
    return _album_cards(catalogue, rows, reasons)


def _best_of_each_album(
    catalogue: Catalogue, scores: NDArray[Any], count: int, *, loose: bool = False
) -> Ints:
    """Each album's best unbanned row that scores above 0, best first. `loose` adds singles."""
    ranks, statuses = groups.album_name_ranks(catalogue), catalogue.texts["status"]
    playable = statuses.equal_to("ready") | statuses.equal_to("pending")
    playable &= catalogue.numbers["opinion"] != Opinion.BANNED
    rows = np.flatnonzero((scores > 0) & playable & (loose | (ranks >= 0)))
    if len(rows) > _ROWS_CONSIDERED:
        rows = rows[np.argpartition(scores[rows], -_ROWS_CONSIDERED)[-_ROWS_CONSIDERED:]]
    rows = rows[np.argsort(scores[rows], kind="stable")[::-1]]
    firsts = np.unique(np.where(ranks[rows] >= 0, ranks[rows], -1 - rows), return_index=True)[1]
    return rows[np.sort(firsts)[:count]]


def _album_cards(catalogue: Catalogue, rows: Ints, reasons: list[str]) -> list[Card]:
    return [
        group_card(Page.ALBUM, album)._replace(subtitle=album.artist, reason=reason)
        for album, reason in zip(groups.albums_of(catalogue, rows), reasons, strict=True)
        if album
    ]

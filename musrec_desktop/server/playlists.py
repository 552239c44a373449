"""The playlists that apps see. Smart playlists, For you and the moods are read-only."""

from collections.abc import Callable, Iterator
from datetime import date
from functools import partial
from typing import NamedTuple

from musrec_desktop.arrays import Ints, id_array
from musrec_desktop.errors import UserError
from musrec_desktop.library.fields import Opinion
from musrec_desktop.mixes.describe.moods import MOODS
from musrec_desktop.mixes.for_you import for_you
from musrec_desktop.mixes.recommender import RecommendOptions
from musrec_desktop.mixes.smart_playlists import smart_track_ids
from musrec_desktop.playlists.smart import SmartPlaylist
from musrec_desktop.server.index import hashed_id
from musrec_desktop.server.protocol import not_found
from musrec_desktop.server.view import View

STORED_PREFIX = "pl-"
_TRACKS_FOR_YOU = 30


class ServedPlaylist(NamedTuple):
    id: str
    name: str
    comment: str
    rows: Callable[[], Ints]  # of the catalogue; a mix is made only when they are asked for

    @property
    def is_stored(self) -> bool:
        return self.id.startswith(STORED_PREFIX)


def served_playlists(view: View) -> Iterator[ServedPlaylist]:
    for stored in view.snapshot.playlists:
        rows = partial(view.catalogue.rows_of, stored.track_ids)
        yield ServedPlaylist(f"{STORED_PREFIX}{stored.id}", stored.name, "", rows)
    for smart in view.snapshot.smart_playlists:
        rules = " · ".join(filter(None, [smart.description, smart.query]))
        yield _by_rules(view, f"smart-{smart.id}", smart, rules)
    for name, ids in _for_you(view).items():
        rows = partial(_not_banned, view, ids)
        yield ServedPlaylist(hashed_id("mix", name), f"For you: {name}", "New each day", rows)
    for name, description in MOODS.items():
        mood = SmartPlaylist(name=f"Mood: {name}", description=description)
        yield _by_rules(view, hashed_id("mood", name), mood, "New each day")


def served_playlist(view: View, playlist_id: str) -> ServedPlaylist:
    for playlist in served_playlists(view):
        if playlist.id == playlist_id:
            return playlist
    raise not_found("playlist")


def _by_rules(view: View, playlist_id: str, smart: SmartPlaylist, comment: str) -> ServedPlaylist:
    snapshot = view.snapshot

    def track_ids() -> Ints:
        try:
            return smart_track_ids(smart, snapshot.search, snapshot.recommender())
        except UserError:  # the window says what is wrong with its rules
            return id_array()

    def rows() -> Ints:
        if not smart.description:
            return view.catalogue.rows_of(track_ids())
        version = smart, date.today()
        ids = view.backend.remembered(playlist_id, snapshot.model, version, track_ids)
        return _not_banned(view, ids)

    return ServedPlaylist(playlist_id, smart.name, comment, rows)


def _for_you(view: View) -> dict[str, Ints]:
    """The track ids of each mix. They are kept, so that a list does not change as it is played."""
    if not (recommender := view.snapshot.recommender()):
        return {}
    model, numbers = recommender.model, view.catalogue.numbers

    def mixes() -> dict[str, Ints]:
        found = for_you(recommender, RecommendOptions(length=_TRACKS_FOR_YOU))
        return {mix.name: model.ids[[pick.row for pick in mix.picks]] for mix in found}

    # Made again whenever the history has doubled, since it says little at first.
    liked = sum(int((numbers[field] > 0).sum()) for field in ("plays", "opinion", "rating"))
    return view.backend.remembered("for you", model, (date.today(), liked.bit_length()), mixes)


def _not_banned(view: View, track_ids: Ints) -> Ints:
    rows = view.rows(track_ids.tolist())
    return rows.compress(view.catalogue.numbers["opinion"][rows] != Opinion.BANNED)

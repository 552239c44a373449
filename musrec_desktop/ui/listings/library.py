"""The pages of all tracks, loved and untagged ones, history and playlists."""

from datetime import datetime

import numpy as np

from musrec_desktop.arrays import id_array
from musrec_desktop.core.snapshot import Snapshot
from musrec_desktop.history.listening import recent_listens
from musrec_desktop.library.fields import Opinion
from musrec_desktop.playlists.stored import Playlist
from musrec_desktop.text import counted
from musrec_desktop.ui.listings.cards import collage, list_card
from musrec_desktop.ui.listings.described import smart_playlist_card
from musrec_desktop.ui.listings.listing import Banner, Card, Listing
from musrec_desktop.ui.routes import Page, Route

_LISTENS_SHOWN = 2000


def tracks(snapshot: Snapshot, _: Route) -> Listing:
    catalogue = snapshot.catalogue
    empty = "No music here yet\nAdd a folder from the File menu, or drop one on this window."
    return Listing("Tracks", catalogue.ids[catalogue.order()], empty=empty)


def chosen(snapshot: Snapshot, route: Route) -> Listing:
    return Listing(route.name, id_array(route.ids), shows_covers=True)


def untagged(snapshot: Snapshot, route: Route) -> Listing:
    model, ids = snapshot.model, tracks(snapshot, route).ids
    if not model:
        return Listing(
            "Untagged",
            empty="Still analysing\nUntagged tracks appear here with their inferred tags.",
        )
    ids = ids[np.isin(ids, model.ids[~model.tagged])]
    rows = model.rows_of(ids)
    return Listing(
        "Untagged",
        ids,
        empty="Every track has a tag",
        note_title="Inferred tags",
        offers_accepting=True,
        note=lambda at: ", ".join(model.likely_tags(rows[at])),
    )


def loved(snapshot: Snapshot, _: Route) -> Listing:
    catalogue = snapshot.catalogue
    rows = catalogue.order()[catalogue.numbers["opinion"][catalogue.order()] == Opinion.LOVED]
    return Listing(
        "Loved",
        catalogue.ids[rows],
        empty="Nothing loved yet\nPress the heart while a song plays.",
        shows_covers=True,
    )


def history(snapshot: Snapshot, _: Route) -> Listing:
    listens = recent_listens(snapshot.library, _LISTENS_SHOWN)

    def note(at: int) -> str:
        when = datetime.fromtimestamp(listens[at].started_at)
        return f"{'Played' if listens[at].played else 'Skipped'} {when:%Y-%m-%d %H:%M}"

    ids = id_array(listen.track_id for listen in listens)
    return Listing(
        "History", ids, empty="Nothing played yet", shows_covers=True, note_title="When", note=note
    )


def playlists(snapshot: Snapshot, _: Route) -> Listing:
    cards = [playlist_card(snapshot, playlist) for playlist in snapshot.playlists]
    cards += [smart_playlist_card(snapshot, playlist) for playlist in snapshot.smart_playlists]
    empty = (
        "No playlists yet\nChoose “Add to playlist” from any track's menu, or import an M3U file."
    )
    return Listing("Playlists", cards=cards, subtitle=counted(len(cards), "playlist"), empty=empty)


def playlist_card(snapshot: Snapshot, playlist: Playlist) -> Card:
    route = Route(Page.PLAYLIST, ids=(playlist.id,))
    return list_card(snapshot.catalogue, route, playlist.name, list(playlist.track_ids), "playlist")


def playlist(snapshot: Snapshot, route: Route) -> Listing:
    if found := snapshot.playlist(route.ids[0]):
        empty = "This playlist is empty\nDrag tracks, albums or artists to it in the sidebar."
        return Listing(
            found.name,
            id_array(found.track_ids),
            empty=empty,
            playlist_id=found.id,
            banner=Banner(
                "Playlist", collage(snapshot.catalogue, found.track_ids, "playlist", found.name)
            ),
            shows_covers=True,
        )
    return Listing("Playlist", empty="This playlist was deleted\nUndo brings it back.")

"""The pages whose tracks follow from words or rules: a described mix, and smart playlists."""

from dataclasses import replace

from musrec_desktop.arrays import Ints, id_array
from musrec_desktop.core.snapshot import Snapshot
from musrec_desktop.errors import UserError
from musrec_desktop.mixes.describe.mixing import DEFAULT_COUNT, as_limit, described_mix
from musrec_desktop.mixes.describe.parser import parse_description
from musrec_desktop.mixes.recommender import RecommendOptions
from musrec_desktop.mixes.smart_playlists import smart_track_ids
from musrec_desktop.mixes.stations import Station
from musrec_desktop.playlists.smart import SmartPlaylist
from musrec_desktop.text import counted
from musrec_desktop.ui.listings.cards import collage, list_card
from musrec_desktop.ui.listings.listing import Banner, Card, Listing
from musrec_desktop.ui.listings.recommendations import WAITING, recommended
from musrec_desktop.ui.routes import Page, Route

_TITLE = "Describe it"
_INVITATION = (
    "What would you like to hear?\nName a mood, activity, genre, artist, decade, tempo or length, "
    "and what to leave out."
)


def mix(snapshot: Snapshot, route: Route) -> Listing:
    if not route.name or not (recommender := snapshot.recommender()):
        return Listing(_TITLE, empty=WAITING if route.name else _INVITATION)
    try:
        description = parse_description(recommender, route.name, route.ids)
        found = described_mix(recommender, description, route.options)
    except UserError as error:
        return Listing(_TITLE, empty=f"This cannot be made\n{error}")
    if not description.criteria:
        empty = f"Nothing was understood\n{description.why_empty}"
        return Listing(_TITLE, empty=empty, description=description)
    title = route.name[0].upper() + route.name[1:]
    listing = recommended(title, [], f"Nothing fits\n{' '.join(found.notes)}")
    limit = RecommendOptions(only=as_limit(description))

    def why(at: int) -> str:
        track = snapshot.catalogue.get(int(found.ids[at]))
        return found.why(at, track) if track else ""

    return replace(
        listing,
        ids=found.ids,
        note=why,
        description=description,
        remarks=description.remarks + (found.notes if len(found.ids) else []),
        station=Station(title, tuple(found.ids[:DEFAULT_COUNT].tolist()), options=limit),
    )


def smart_playlist(snapshot: Snapshot, route: Route) -> Listing:
    if not (found := snapshot.smart_playlist(route.ids[0])):
        return Listing("Smart playlist", empty="This playlist was deleted\nUndo brings it back.")
    ids, empty = _tracks_of(snapshot, found)
    sorted_by = found.sort.removeprefix("-")
    return Listing(
        found.name,
        ids,
        subtitle=" · ".join(filter(None, [found.description, found.query])),
        banner=Banner(
            "Smart playlist", collage(snapshot.catalogue, ids[:100].tolist(), "funnel", found.name)
        ),
        shows_covers=True,
        empty=empty,
        columns={sorted_by: True} if sorted_by not in ("", "random") else {},
        recommended=bool(found.description),
        smart_playlist=found,
    )


def smart_playlist_card(snapshot: Snapshot, playlist: SmartPlaylist) -> Card:
    """A smart playlist's card. A described one gets no tracks, which are slow to choose."""
    route = Route(Page.SMART_PLAYLIST, ids=(playlist.id,))
    ids = [] if playlist.description else _tracks_of(snapshot, playlist)[0].tolist()
    subtitle = f"Smart · {playlist.description or counted(len(ids), 'track')}"
    return list_card(snapshot.catalogue, route, playlist.name, ids, "funnel")._replace(
        subtitle=subtitle
    )


def _tracks_of(snapshot: Snapshot, playlist: SmartPlaylist) -> tuple[Ints, str]:
    """A smart playlist's track ids, and the message to show if there are none."""
    try:
        ids = smart_track_ids(playlist, snapshot.search, snapshot.recommender())
    except UserError as error:
        return id_array(), f"Its rules cannot be read\n{error}"
    return ids, "No track matches its rules at present\nIt fills by itself when one does."

"""The plain records and names that use cases take and return."""

from musrec_desktop.library.database import Library
from musrec_desktop.library.fields import FIELDS, Opinion, Track
from musrec_desktop.library.history import Listen
from musrec_desktop.library.missing import MissingTracks
from musrec_desktop.library.playlists import Playlist
from musrec_desktop.library.scan.walk import Root
from musrec_desktop.library.search.catalogue import Catalogue
from musrec_desktop.library.search.prefixes import PREFIXES, QueryError, field_help
from musrec_desktop.library.search.query import LONGEST_QUERY
from musrec_desktop.library.search.rules import Rule, operators, query_of, rules_of
from musrec_desktop.library.smart_playlists import SmartPlaylist
from musrec_desktop.library.tracks import main_artist
from musrec_desktop.metadata.names import artist_key
from musrec_desktop.metadata.record import Metadata
from musrec_desktop.online.services import LASTFM, LISTENBRAINZ
from musrec_desktop.tags.kinds import tag_kind
from musrec_desktop.tags.merging import FILE, OWNER, Tag
from musrec_desktop.tags.sources import IMPORTED

__all__ = [
    "FIELDS",
    "FILE",
    "IMPORTED",
    "LASTFM",
    "LISTENBRAINZ",
    "LONGEST_QUERY",
    "OWNER",
    "PREFIXES",
    "Catalogue",
    "Library",
    "Listen",
    "Metadata",
    "MissingTracks",
    "Opinion",
    "Playlist",
    "QueryError",
    "Root",
    "Rule",
    "SmartPlaylist",
    "Tag",
    "Track",
    "artist_key",
    "field_help",
    "main_artist",
    "operators",
    "query_of",
    "rules_of",
    "tag_kind",
]

"""Where a tag came from, in words and as a link."""

from urllib.parse import quote

from musrec_desktop.library.fields import Track
from musrec_desktop.online.services import LASTFM, LISTENBRAINZ
from musrec_desktop.service.recommender import INFERRED
from musrec_desktop.tags.merging import FILE, OWNER, Tag
from musrec_desktop.tags.sources import IMPORTED

_ORIGINS = {
    FILE: "The genre in this file",
    OWNER: "Your own tag",
    IMPORTED: "Imported from a CSV file, for this {scope}",
    LASTFM: "From Last.fm's listeners, for this {scope}",
    LISTENBRAINZ: "From MusicBrainz's editors, for this {scope}",
    INFERRED: "Inferred from the sound",
}


def origin(tag: Tag) -> str:
    text = _ORIGINS.get(tag.source, "Known for many of these tracks").format(scope=tag.scope)
    doubt = "\nThe track does not sound like it, so it counts for little." if tag.doubted else ""
    return f"{tag.name}\n{text}. Strength {tag.weight:.0f}%.{doubt}"


def lastfm_page(track: Track | None) -> str:
    artist = track.first_artist if track else ""
    return f"https://www.last.fm/music/{quote(artist, safe='')}"

"""What a set of tags is about: a song, an album or an artist, whichever files hold it."""

from functools import lru_cache
from typing import Literal, NamedTuple

from musrec_desktop.library.fields import Track
from musrec_desktop.metadata.names import credited_artists
from musrec_desktop.text import fold, joined_lines

Scope = Literal["song", "album", "artist"]


class TagTarget(NamedTuple):
    scope: Scope
    artist: str
    title: str = ""

    @property
    def key(self) -> str:
        """The same for every spelling of the names."""
        return f"{self.scope}\n{fold(self.artist)}\n{fold(self.title)}"


def targets_of(track: Track) -> list[TagTarget]:
    """Narrowest first."""
    names, wider = _shared(track.artist_lines, track.artist_names, track.album_artist, track.album)
    return [TagTarget("song", name, track.title) for name in names] + wider


def album_target(track: Track) -> TagTarget | None:
    return next((target for target in targets_of(track) if target.scope == "album"), None)


@lru_cache(maxsize=1000)
def _shared(
    artist_lines: str, artist_names: str, album_artist: str, album: str
) -> tuple[list[str], list[TagTarget]]:
    """The names that a song is filed under, and the targets that an album's tracks share."""
    artists = credited_artists(artist_lines, artist_names)
    names = list(
        dict.fromkeys([joined_lines(artist_lines), *credited_artists(artist_lines), *artists])
    )
    owner = album_artist or next(iter(artists), "")
    owners = dict.fromkeys([owner.partition("; ")[0], owner]) if album else ()
    albums = [TagTarget("album", name, album) for name in owners]
    return names, albums + [TagTarget("artist", name) for name in names if name]

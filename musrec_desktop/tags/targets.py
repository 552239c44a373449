"""What a set of tags is about: a song, an album or an artist, whichever files hold it."""

from typing import Literal, NamedTuple

from musrec_desktop.library.fields import Track
from musrec_desktop.library.tracks import main_artist
from musrec_desktop.metadata.names import credited_artists
from musrec_desktop.text import fold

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
    names = list(
        dict.fromkeys([track.artist, *credited_artists(track.artist_lines), *track.artists])
    )
    targets = [TagTarget("song", name, track.title) for name in names]
    if album := album_target(track):
        targets.append(album)
    return targets + [TagTarget("artist", name) for name in names if name]


def album_target(track: Track) -> TagTarget | None:
    return (
        TagTarget("album", track.album_artist or main_artist(track), track.album)
        if track.album
        else None
    )

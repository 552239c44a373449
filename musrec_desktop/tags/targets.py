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
    title: str = ""  # of the song or album; for an artist, `Track.namesake`

    @property
    def key(self) -> str:
        """The same for every spelling of the names."""
        return f"{self.scope}\n{fold(self.artist)}\n{fold(self.title)}"


def targets_of(track: Track) -> list[TagTarget]:
    """Narrowest first."""
    credit = track.artist_lines, track.artist_names, track.artist_as_spelt, track.namesake
    names, wider = _shared(*credit, track.album_artist, track.album)
    return [TagTarget("song", name, track.title) for name in names] + wider


def album_target(track: Track) -> TagTarget | None:
    return next((target for target in targets_of(track) if target.scope == "album"), None)


@lru_cache(maxsize=1000)
def _shared(
    artist_lines: str,
    artist_names: str,
    as_spelt: str,
    namesake: str,
    album_artist: str,
    album: str,
) -> tuple[list[str], list[TagTarget]]:
    """The names that a song is filed under, and the targets that an album's tracks share."""
    artists = credited_artists(artist_lines, artist_names)
    credits = [artist_lines, as_spelt] if as_spelt else [artist_lines]
    spelt = [name for lines in credits for name in (joined_lines(lines), *credited_artists(lines))]
    names = list(dict.fromkeys([*spelt, *artists]))
    owner = album_artist or next(iter(artists), "")
    owners = dict.fromkeys([owner.partition("; ")[0], owner]) if album else ()
    albums = [TagTarget("album", name, album) for name in owners]
    guests = artists[1:]
    return names, albums + [
        TagTarget("artist", name, "" if name in guests else namesake) for name in names if name
    ]

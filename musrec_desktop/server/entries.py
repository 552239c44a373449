"""Songs, albums and artists in the form that replies give them."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from math import isnan
from typing import Any, NamedTuple

from musrec_desktop.arrays import Ints, id_array
from musrec_desktop.library.database import IN_IDS, Library
from musrec_desktop.library.fields import Opinion
from musrec_desktop.server import formats
from musrec_desktop.server.protocol import Reply
from musrec_desktop.server.view import View
from musrec_desktop.text import iso_time, joined_lines

_SONGS_PER_BATCH = 500
_NOT_IN_FILE_NAMES = re.compile(r'[\\/:*?"<>|\x00-\x1f]|^\.')
_MAX_NAME_CHARACTERS = 60


class _Song(NamedTuple):
    """The fields of Track that a song needs, since making whole tracks takes twice as long."""

    id: int
    path: bytes
    title: str
    artist_lines: str
    composer: str
    disc: int
    number: int
    year: int
    duration: float
    rating: float
    plays: int
    last_played: int
    added: int
    opinion: int
    bpm: float | None
    gain: float | None
    album_gain: float | None
    start: float
    end: float | None


class StoredFacts(NamedTuple):
    """What the catalogue does not hold of a track."""

    size: int = 0  # of its file, in bytes
    file_seconds: float = 0
    liked_at: int = 0
    recording_mbid: str = ""

    @property
    def kilobits(self) -> int:
        """The file's mean bit rate."""
        return round(self.size / self.file_seconds / 125) if self.file_seconds else 0


def stored_facts(library: Library, track_ids: list[int]) -> dict[int, StoredFacts]:
    rows = library.rows(
        "SELECT tracks.id, size, files.duration, liked_at, recording_mbid FROM tracks "
        f"JOIN files ON files.id = file_id WHERE tracks.id {IN_IDS}",
        [json.dumps(track_ids)],
    )
    return {row[0]: StoredFacts._make(row[1:]) for row in rows.fetchall()}


@lru_cache(maxsize=4096)
def timestamp(seconds: int) -> str:
    """A time in ISO 8601, ending in the Z that some apps insist on."""
    return f"{(iso_time(seconds or 1) or '')[:19]}Z"


def songs(view: View, rows: Ints) -> Iterator[Reply]:
    """Yield the song in each of these rows of the catalogue."""
    index, genres = view.index, view.genres.of_songs
    for start in range(0, len(rows), _SONGS_PER_BATCH):
        some = rows[start : start + _SONGS_PER_BATCH]
        columns = [view.catalogue.values(field, some) for field in _Song._fields]
        facts, album_of = stored_facts(view.library, columns[0]), index.album_of_row[some]
        for song, row, album, artist, genre_code, album_gain in zip(
            map(_Song, *columns),
            some.tolist(),
            album_of.tolist(),
            index.artist_of_row[some].tolist(),
            genres.codes[some].tolist(),
            view.totals.gains[album_of].tolist(),
            strict=True,
        ):
            stored = facts.get(song.id) or StoredFacts()
            entry = _names(view, song, album, index.joint_credits.get(row) or [artist])
            _add_file(entry, song, stored)
            _add_genres(entry, genres.sets[genre_code])
            _add_known(entry, song, stored, album_gain)
            yield entry


def song(view: View, track_id: int) -> Reply:
    return next(songs(view, view.catalogue.rows_of([track_id])))


def _names(view: View, song: _Song, album: int, credited: list[int]) -> Reply:
    index = view.index
    album_id, group = index.albums.ids[album], index.albums.all[album]
    owners = [_credit(view, at) for at in index.artists_of_album[album]]
    artists = [_credit(view, at) for at in credited]
    artist = joined_lines(song.artist_lines) or artists[0]["name"]
    return {
        "id": str(song.id),
        "parent": album_id,
        "isDir": False,
        "title": song.title,
        "album": group.name,
        "albumId": album_id,
        "artist": artist,
        "artistId": artists[0]["id"],
        "artists": artists,
        "displayArtist": artist,
        "albumArtists": owners,
        "displayAlbumArtist": group.artist or owners[0]["name"],
        "coverArt": album_id,
        "type": "music",
        "mediaType": "song",
        "duration": round(song.duration),
        "playCount": song.plays,
        "created": timestamp(song.added),
    }


def _add_file(entry: Reply, song: _Song, stored: StoredFacts) -> None:
    """The path is made up from the names. Apps file their downloads under it."""
    suffix, size, kilobits = formats.suffix_of(song.path), stored.size, stored.kilobits
    if formats.is_part_of_file(song.start, song.end):  # it only ever comes converted
        suffix, kilobits, _ = formats.conversion_to()
        size = round(song.duration * kilobits * 125)
    elif suffix not in formats.PHONE_TYPES:
        entry["transcodedSuffix"] = formats.DEFAULT_TARGET
        entry["transcodedContentType"] = formats.content_type(formats.DEFAULT_TARGET)
    entry["suffix"], entry["contentType"] = suffix, formats.content_type(suffix)
    entry["size"], entry["bitRate"] = size, kilobits
    folder = f"{file_name(entry['displayAlbumArtist'])}/{file_name(entry['album'])}"
    entry["path"] = f"{folder}/{song.number:02} {file_name(song.title)} [{song.id}].{suffix}"


def _add_known(entry: Reply, song: _Song, stored: StoredFacts, album_gain: float) -> None:
    """Add the fields that are left out where they are unknown."""
    if song.number:
        entry["track"] = song.number
    if song.disc:
        entry["discNumber"] = song.disc
    if song.year:
        entry["year"] = song.year
    if song.bpm:
        entry["bpm"] = round(song.bpm)
    if song.composer:
        entry["displayComposer"] = song.composer
    if stored.recording_mbid:
        entry["musicBrainzId"] = stored.recording_mbid
    if song.rating:
        entry["userRating"] = int(song.rating + 0.5)
    if song.last_played:
        entry["played"] = timestamp(song.last_played)
    if song.opinion == Opinion.LOVED:
        entry["starred"] = timestamp(stored.liked_at or song.added)
    album_gain = album_gain if song.album_gain is None else song.album_gain
    if song.gain is not None and not isnan(album_gain):
        entry["replayGain"] = {"trackGain": round(song.gain, 2), "albumGain": round(album_gain, 2)}


def _add_genres(entry: Reply, names: Iterable[str]) -> None:
    if genres := [{"name": name} for name in names]:
        entry["genre"], entry["genres"] = genres[0]["name"], genres


def _add_mark(entry: Reply, view: View) -> None:
    if mark := view.marks.get(entry["id"]):
        if mark.starred_at:
            entry["starred"] = timestamp(mark.starred_at)
        if mark.rating:
            entry["userRating"] = mark.rating


def _credit(view: View, artist: int) -> Reply:
    artists = view.index.artists
    return {"id": artists.ids[artist], "name": artists.all[artist].name}


def file_name(name: str) -> str:
    return _NOT_IN_FILE_NAMES.sub("_", name[:_MAX_NAME_CHARACTERS])


def albums(view: View, positions: Iterable[int], *, as_folders: bool = False) -> Iterator[Reply]:
    """Yield each album, for browsing by tags or `as_folders`."""
    index, totals, chosen = view.index, view.totals, id_array(positions)
    columns: Any = (
        chosen,
        *(
            column[chosen]
            for column in (totals.seconds, totals.plays, totals.added, totals.last_played)
        ),
    )
    for at, seconds, plays, added, last_played in zip(*(c.tolist() for c in columns), strict=True):
        album = index.albums.all[at]
        owners = [_credit(view, artist) for artist in index.artists_of_album[at]]
        credit = album.artist or owners[0]["name"]
        entry = {
            "id": index.albums.ids[at],
            "name": album.name,
            "artist": credit,
            "artistId": owners[0]["id"],
            "artists": owners,
            "displayArtist": credit,
            "coverArt": index.albums.ids[at],
            "songCount": len(album.ids),
            "duration": seconds,
            "playCount": plays,
            "created": timestamp(added),
        }
        if as_folders:
            entry |= {"isDir": True, "title": album.name, "album": album.name}
            entry["parent"] = owners[0]["id"]
        if album.year:
            entry["year"] = album.year
        if last_played:
            entry["played"] = timestamp(last_played)
        _add_genres(entry, view.genres.of_albums[at])
        _add_mark(entry, view)
        yield entry


def artists(view: View, positions: Iterable[int]) -> Iterator[Reply]:
    for at in positions:
        entry = _credit(view, at)
        entry["coverArt"], entry["albumCount"] = entry["id"], len(view.index.albums_of_artist[at])
        _add_mark(entry, view)
        yield entry

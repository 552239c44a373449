"""Finding songs among MusicBrainz's recordings, in bulk, with the tags that come with them."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from musrec_desktop.metadata.names import artist_key, credited_artists, plain_title, without_guests
from musrec_desktop.metadata.record import without_disc
from musrec_desktop.online.client import Song, Subject, Weights
from musrec_desktop.online.listenbrainz_api import Api
from musrec_desktop.text import fold_uncached

_MOST_IN_A_REQUEST = 200
_MOST_IN_AN_ADDRESS = 50


class Recording(NamedTuple):
    """What MusicBrainz has for one song of the library."""

    mbid: str
    artist_mbid: str
    tags: dict[Subject, Weights]  # of the song, its artist and, if it is the same one, its album


def find_recordings(api: Api, songs: Iterable[Song]) -> dict[Song, Recording]:
    """Each song's recording: by the file's id, or by names if that id is absent or merged."""
    songs = list(dict.fromkeys(songs))
    found = _read(api, {song: song.recording_mbid for song in songs if song.recording_mbid})
    return found | _read(api, find_ids(api, [song for song in songs if song not in found]))


def find_ids(api: Api, songs: Sequence[Song]) -> dict[Song, str]:
    """Each song's recording id. Names go once, as the server answers only one of equal inputs."""
    spellings = {song: _spellings(song) for song in songs}
    inputs = {_squeezed("".join(names)): names for each in spellings.values() for names in each}
    ids: dict[str, str] = {}
    for keys in _chunks([key for key in inputs if key], _MOST_IN_A_REQUEST):

        def parse(reply: Any, keys: list[str] = keys) -> dict[str, str]:
            rows = [row for row in reply if row["recording_mbid"]]
            return {keys[row["index"]]: str(row["recording_mbid"]) for row in rows}

        query = [
            {"artist_credit_name": inputs[key][0], "recording_name": inputs[key][1]} for key in keys
        ]
        ids |= api.labs("acr-lookup", query, parse)
    return {
        song: mbid
        for song, each in spellings.items()
        for names in reversed(each)  # so that the first spelling which is known stands
        if (mbid := ids.get(_squeezed("".join(names))))
    }


def artist_tags(api: Api, mbids: Iterable[str]) -> dict[str, Weights]:
    def parse(reply: Any) -> dict[str, Weights]:
        return {entry["artist_mbid"]: _weights(_tags(entry, "artist")) for entry in reply}

    found: dict[str, Weights] = {}
    for some in _chunks(sorted(set(mbids)), _MOST_IN_AN_ADDRESS):
        query = {"artist_mbids": ",".join(some), "inc": "tag"}
        found |= api.public("metadata/artist/", parse, params=query)
    return found


def _read(api: Api, ids: dict[Song, str]) -> dict[Song, Recording]:
    def parse(reply: Any) -> dict[Song, Recording]:
        return {
            song: _recording(song, mbid, entry)
            for song, mbid in ids.items()
            if (entry := reply.get(mbid))
        }

    found: dict[Song, Recording] = {}
    for some in _chunks(sorted(set(ids.values())), _MOST_IN_A_REQUEST):
        query = {"recording_mbids": some, "inc": "artist tag release"}
        found |= api.public("metadata/recording/", parse, json=query)
    return found


def _recording(song: Song, mbid: str, entry: Any) -> Recording:
    credited = (entry.get("artist") or {}).get("artists") or [{}]
    named = [one for one in credited if artist_key(one.get("name", "")) == artist_key(song.artist)]
    artist_mbid = (named or credited)[0].get("artist_mbid", "")
    of_artist = [
        tag for tag in _tags(entry, "artist") if tag.get("artist_mbid", artist_mbid) == artist_mbid
    ]
    tags = {
        Subject("song", song.artist, song.title): _weights(_tags(entry, "recording")),
        Subject("artist", song.artist, song.namesake): _weights(of_artist),
    }
    # The tags are those of the recording's first album, which a compilation does not share.
    release = (entry.get("release") or {}).get("name") or ""
    if song.album and _album_key(release) == _album_key(song.album):
        album = Subject("album", song.album_artist or song.artist, song.album)
        tags[album] = _weights(_tags(entry, "release_group"))
    return Recording(mbid, artist_mbid, tags)


def _spellings(song: Song) -> list[tuple[str, str]]:
    """The credits and titles to try. MusicBrainz has guests in the credit, not the title."""
    main, *guests = credited_artists(song.artist_lines) or [""]
    guests += credited_artists(song.title)[1:] if without_guests(song.title) != song.title else ()
    whole = song.artist_lines.replace("\n", " & ")
    featuring = [f"{main} feat. {' & '.join(guests)}"] if guests else []
    titles = [without_guests(song.title), plain_title(song.title)]
    credits = [*featuring, whole, song.artist or main]
    names = [(whole, song.title), *((credit, title) for title in titles for credit in credits)]
    return list(dict.fromkeys(names))


def _squeezed(text: str) -> str:
    """The text as the server compares it: without case, accents, spaces or punctuation."""
    return re.sub(r"\W+", "", fold_uncached(text))


def _album_key(name: str) -> str:
    return _squeezed(plain_title(without_disc(name))) or name


def _tags(entry: Any, part: str) -> list[Any]:
    return list((entry.get("tag") or {}).get(part) or [])


def _weights(tags: list[Any]) -> Weights:
    """The tags' votes, scaled so that the top tag has 100."""
    votes = {str(tag["tag"]): tag["count"] for tag in tags if tag["count"] > 0}
    most = max(votes.values(), default=1)
    return {name: round(100 * count / most) for name, count in votes.items()}


def _chunks(items: list[str], size: int) -> list[list[str]]:
    return [items[start : start + size] for start in range(0, len(items), size)]

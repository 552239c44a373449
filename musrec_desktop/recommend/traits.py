"""What the mix rules need to know of each track, from its row, sound and tags."""

import hashlib
import re
import zlib
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from musrec_desktop.arrays import Floats, Ints, Sparse
from musrec_desktop.audio.config import TEXTURE_BANDS
from musrec_desktop.library.fields import Opinion, Track
from musrec_desktop.library.tracks import main_artist
from musrec_desktop.metadata.names import (
    artist_key,
    is_generic_title,
    is_marked_as_version,
    is_somebody,
    plain_title,
    song_name,
)
from musrec_desktop.metadata.record import album_folder
from musrec_desktop.recommend.features import ContentType, Traits, blank_traits
from musrec_desktop.tags.guide_matching import members_of
from musrec_desktop.text import fold

_SHORTEST_SECONDS = 19.5
_LONGEST_SECONDS = 40 * 60
_KIND_BY_TAG = {
    "christmas": ContentType.CHRISTMAS,
    "audiobook": ContentType.SPOKEN,
    "podcast": ContentType.SPOKEN,
    "spokenword": ContentType.SPOKEN,
}
_CHRISTMAS = re.compile(
    r"christmas|x-?mas\b|weihnacht|navidad|\bnoël\b|jingle bell|santa claus|silent night|^holiday$",
    re.IGNORECASE | re.MULTILINE,
)
_SPOKEN = re.compile(r"audio ?books?|podcasts?|spoken|\bspeech|hörbuch|hörspiel", re.IGNORECASE)
_SPOKEN_PATH = re.compile(rb"[/\\](?:audio ?books?|podcasts?)[/\\]|\.m4b$", re.IGNORECASE)


def traits_of(
    tracks: Sequence[Track], mfs: Floats, sound: Floats, known: Sparse, keys: list[str]
) -> Traits:
    traits = blank_traits(len(tracks), sound.shape[1])
    traits["id"] = [track.id for track in tracks]
    traits["artist"] = [_artist_code(main_artist(t), t.namesake) or -t.id for t in tracks]
    # A namesake goes by its own code alone, as its name is another artist's too.
    credits = [
        (0, 0, 0) if t.namesake else _credit_codes(t.artists[:2], t.album_artist) for t in tracks
    ]
    traits["credits"] = np.array(credits, np.int64).reshape(-1, 3)
    traits["song"] = list(map(_song_code, tracks))
    generic = (traits["song"] < 0).nonzero()[0].tolist()
    traits["generic_name"][generic] = [_names_code(tracks[row]) for row in generic]
    traits["source"] = list(map(_source_code, tracks))
    traits["composer"] = [_word_bits(track.composer) for track in tracks]
    traits["is_version"] = [is_marked_as_version(track.title, track.album) for track in tracks]
    traits["duration"] = [track.duration for track in tracks]
    traits["plays"] = [track.plays for track in tracks]
    traits["opinion"] = [track.opinion for track in tracks]
    traits["year"] = [track.year for track in tracks]
    traits["energy"] = [-1 if track.energy is None else track.energy for track in tracks]
    traits["vocals"] = [-1 if track.vocals is None else track.vocals for track in tracks]
    traits["texture"] = mfs[:, :TEXTURE_BANDS]
    traits["sound"] = sound
    traits["analysed"] = mfs.any(axis=1)
    traits["playable"] = [
        # A track that is ready and has no sound is silent.
        track.opinion != Opinion.BANNED
        and (track.status == "pending" or (track.available and analysed))
        for track, analysed in zip(tracks, traits["analysed"].tolist(), strict=True)
    ]
    traits["kind"] = list(map(_kind, tracks))
    for key, kind in _KIND_BY_TAG.items():
        if key in keys:
            traits["kind"][known[:, [keys.index(key)]].toarray()[:, 0] >= 0.5] |= kind.value
    return traits


def album_codes(tracks: Sequence[Track]) -> Ints:
    """A code that one artist's tracks of one album share. Any other track has its own."""
    codes = [_album_code(main_artist(track), track.album) or -track.id for track in tracks]
    return np.array(codes, np.int64)


@lru_cache(maxsize=1000)
def _album_code(artist: str, album: str) -> int | None:
    return name_code(f"{artist_key(artist)}\n{album}") if album and is_somebody(artist) else None


def _kind(track: Track) -> int:
    return (
        ContentType.CHRISTMAS.value * is_christmas(track)
        | ContentType.SPOKEN.value * is_spoken(track)
        | ContentType.LONG.value * (track.duration > _LONGEST_SECONDS)
        | ContentType.SHORT.value * (0 < track.duration < _SHORTEST_SECONDS)
    )


@lru_cache(maxsize=50_000)
def _credit_codes(artists: tuple[str, ...], album_artist: str) -> tuple[int, ...]:
    """Those whose limit in a mix a track counts against: two of its artists, and its album's."""
    names = [*(name for artist in artists for name in members_of(artist)), "", ""][:2]
    return tuple(_artist_code(name) or 0 for name in [*names, members_of(album_artist)[0]])


def _song_code(track: Track) -> int:
    name = None if is_generic_title(track.title) else song_name(track.artist_lines, track.title)
    return name_code(name) or -track.id


def _names_code(track: Track) -> int:
    return name_code(f"{artist_key(main_artist(track))}\n{fold(plain_title(track.title))}") or 0


def _source_code(track: Track) -> int:
    if _artist_code(main_artist(track)):
        return 0
    return name_code(f"{album_folder(track.path)!r}\n{fold(track.album)}") or 0


@lru_cache(maxsize=50_000)
def _word_bits(name: str) -> int:
    """A 64-bit set of the name's words, so that two spellings of one name overlap."""
    words = re.findall(r"\w{3,}", fold(name)) if is_somebody(name) else []
    return sum({1 << zlib.crc32(word.encode()) % 64 for word in words})


@lru_cache(maxsize=50_000)
def _artist_code(artist: str, namesake: str = "") -> int | None:
    return name_code(artist_key(artist) + namesake) if is_somebody(artist) else None


def name_code(name: str | None) -> int | None:
    """A positive hash of the name that is the same in every process; None for no name."""
    return int.from_bytes(hashlib.blake2s(name.encode(), digest_size=7).digest()) if name else None


def is_christmas(track: Track) -> bool:
    # The full stops keep a title or album that is just "Holiday" from counting, as a genre does.
    of_album = _is_found(_CHRISTMAS, f"{track.genre_lines}\n.{track.album}")
    return of_album or bool(_CHRISTMAS.search(f".{track.title}"))


def is_spoken(track: Track) -> bool:
    return _is_found(_SPOKEN, track.genre_lines) or bool(_SPOKEN_PATH.search(track.path))


@lru_cache(maxsize=1000)
def _is_found(pattern: re.Pattern[str], text: str) -> bool:
    """A search that is remembered, for the text that an album's tracks share."""
    return bool(pattern.search(text))

"""Working out tracks' traits from their rows, sounds and tags."""

import hashlib
from collections.abc import Sequence
from functools import lru_cache

from musrec_desktop.arrays import Floats, Sparse
from musrec_desktop.library.kinds import is_christmas, is_spoken, song_name
from musrec_desktop.library.subjects import artist_key, is_somebody, main_artist
from musrec_desktop.library.tracks import Opinion, Track
from musrec_desktop.recommend.traits import TEXTURE_BANDS, Kind, Traits, blank_traits

_SHORTEST_SECONDS, _LONGEST_SECONDS = 19.5, 40 * 60
_KIND_BY_TAG = {
    "christmas": Kind.CHRISTMAS,
    "audiobook": Kind.SPOKEN,
    "podcast": Kind.SPOKEN,
    "spokenword": Kind.SPOKEN,
}


def traits_of(
    tracks: Sequence[Track], mfs: Floats, sound: Floats, known: Sparse, keys: list[str]
) -> Traits:
    traits = blank_traits(len(tracks), sound.shape[1])
    traits["id"] = [track.id for track in tracks]
    traits["artist"] = [_artist_code(main_artist(track)) or -track.id for track in tracks]
    traits["song"] = [name_code(song_name(t.artist_lines, t.title)) or -t.id for t in tracks]
    traits["duration"] = [track.duration for track in tracks]
    traits["plays"] = [track.plays for track in tracks]
    traits["opinion"] = [track.opinion for track in tracks]
    traits["year"] = [track.year for track in tracks]
    traits["texture"] = mfs[:, :TEXTURE_BANDS]
    traits["sound"] = sound
    traits["heard"] = mfs.any(axis=1)
    traits["playable"] = [
        # A track that is ready and was not heard is silence.
        track.opinion != Opinion.BANNED
        and (track.status == "pending" or (track.available and heard))
        for track, heard in zip(tracks, traits["heard"].tolist(), strict=True)
    ]
    traits["kind"] = list(map(_kind, tracks))
    for key, kind in _KIND_BY_TAG.items():
        if key in keys:
            traits["kind"][known[:, [keys.index(key)]].toarray()[:, 0] >= 0.5] |= kind.value
    return traits


def _kind(track: Track) -> int:
    return (
        Kind.CHRISTMAS.value * is_christmas(track)
        | Kind.SPOKEN.value * is_spoken(track)
        | Kind.LONG.value * (track.duration > _LONGEST_SECONDS)
        | Kind.SHORT.value * (0 < track.duration < _SHORTEST_SECONDS)
    )


@lru_cache(maxsize=50_000)
def _artist_code(artist: str) -> int | None:
    return name_code(artist_key(artist)) if is_somebody(artist) else None


def name_code(name: str | None) -> int | None:
    return int.from_bytes(hashlib.blake2s(name.encode(), digest_size=7).digest()) if name else None

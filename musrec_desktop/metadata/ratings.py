"""Stars and play counts that other players have left in a file."""

from bisect import bisect

from musrec_desktop.metadata.stored import Fields, leading_number

_MOST_PLAYS = 1_000_000
# The writers of ID3's POPM byte that spread stars evenly over it, by a part of the frame's email.
_LINEAR_WRITERS = ("musicbrainz", "quodlibet", "traktor", "exaile")
_HALF_STARS = {13: 0.5, 54: 1.5, 118: 2.5, 186: 3.5, 242: 4.5}  # MusicBee's and MediaMonkey's
_WINDOWS_STARS_FROM = (1, 32, 96, 160, 224)
_ASF_STARS_FROM = (1, 13, 38, 63, 88)


def read_rating(fields: Fields) -> float:
    """From 0 to 1, where 0 is unrated. Where writers disagree, the highest counts."""
    found = [
        _popm_stars(name, fields.decimal(name) or 0) / 5 for name in fields.names_starting("popm:")
    ]
    fractions = ["fmps_rating", "fmps/rating", *fields.names_starting("rating:")]
    found += [fields.decimal(name) or 0 for name in fractions]
    found.append(bisect(_ASF_STARS_FROM, fields.decimal("wm/shareduserrating") or 0) / 5)
    if not any(found) and (value := fields.decimal("rating", "rate", "rating wmp")):
        found.append(value / (1 if value < 1 else 5 if value <= 5 else 100))
    return round(max((rating for rating in found if 0 < rating <= 1), default=0.0), 1)


def read_plays(fields: Fields) -> int:
    names = ["pcnt", "fmps_playcount", "fmps/playcount", "playcount", "play_count", "play_counter"]
    names += fields.names_starting("playcount:")
    counts = (int(leading_number(text) or 0) for name in names for text in fields.texts(name))
    return max((count for count in counts if 0 <= count <= _MOST_PLAYS), default=0)


def _popm_stars(name: str, byte: float) -> float:
    if any(writer in name for writer in _LINEAR_WRITERS):
        return byte / 51
    return _HALF_STARS.get(int(byte)) or bisect(_WINDOWS_STARS_FROM, byte)

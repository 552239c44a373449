"""What the listener asks of a list of recommendations."""

from typing import NamedTuple


class Wishes(NamedTuple):
    more: tuple[str, ...] = ()  # tags
    less: tuple[str, ...] = ()
    away_from: tuple[int, ...] = ()  # track ids
    familiarity: float = 0.0  # from -1, forgotten, to 1, familiar
    other_artists: bool = False
    length: int = 50

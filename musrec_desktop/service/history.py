"""What the owner plays, skips, loves, bans and rates."""

from collections.abc import Mapping, Sequence

from musrec_desktop.library.database import Library
from musrec_desktop.library.fields import Opinion
from musrec_desktop.library.history import (
    Rating,
    add_ratings,
    recent_listens,
    record_listen,
    set_opinions,
    set_stars,
)
from musrec_desktop.library.tracks import tracks_by_id
from musrec_desktop.service.undo import Done, Edit, reversible

__all__ = ["rate", "recent_listens", "record_listen", "save_blind_ratings", "toggle_opinion"]


def toggle_opinion(track_ids: Sequence[int], opinion: Opinion) -> Edit[None]:
    """Give all of these tracks the opinion or, if all have it, take it away."""

    def edit(library: Library) -> Done[None]:
        with library.writing():
            all_have_it = all(
                track.opinion == opinion for track in tracks_by_id(library, track_ids)
            )
            wanted: Mapping[int, int | None] = dict.fromkeys(
                track_ids, Opinion.NONE if all_have_it else opinion
            )
            return Done(None, reversible(set_opinions, set_opinions(library, wanted)))

    return edit


def rate(track_ids: Sequence[int], stars: int) -> Edit[None]:
    """From 1 to 5, or 0 for no rating, whatever the files say."""
    wanted: Mapping[int, float | None] = dict.fromkeys(track_ids, stars)
    return reversible(set_stars, wanted)


def save_blind_ratings(library: Library, method: str, answers: Sequence[tuple[int, bool]]) -> None:
    """An answer is a track's rating, and whether the listener knew the track."""
    add_ratings(library, [Rating(method, *answer) for answer in answers])

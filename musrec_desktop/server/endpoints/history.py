"""What comes back from a device: plays, stars, ratings, bookmarks and its queue."""

import time
from functools import partial
from itertools import zip_longest

from musrec_desktop.history.listening import Listen, record_play_once, set_opinions, set_stars
from musrec_desktop.library.database import Library
from musrec_desktop.library.fields import Opinion
from musrec_desktop.library.stand_ins import links_to
from musrec_desktop.server import entries, marks
from musrec_desktop.server.backend import NowPlaying
from musrec_desktop.server.call import Call, Endpoint
from musrec_desktop.server.marks import Bookmark, SharedQueue
from musrec_desktop.server.protocol import ApiError, Code, Reply, not_found
from musrec_desktop.server.view import track_numbers

_GROUP_PREFIXES = ("al-", "ar-")
_MAX_TEXT_CHARACTERS = 1000
_MAX_SECONDS_SINCE_1970 = 10**10  # a greater time is in milliseconds, as it should be
_PLAYING_GRACE_SECONDS = 60


def scrobble(call: Call) -> Reply:
    """Unknown songs in a batch are skipped, since an app would resend a refused one for ever."""
    call.parameters.text("id")
    song_ids, now = call.parameters.all("id"), int(time.time())
    times = call.parameters.integers("time")[: len(song_ids)]
    plays = [
        Listen(track.id, _seconds(started) if started > 0 else now, played=True)
        for song_id, started in zip_longest(song_ids, times, fillvalue=0)
        if (track := call.find_track(str(song_id)))
    ]
    if not plays:
        raise not_found("song")

    def record(library: Library) -> None:
        with library.writing():
            for play in plays:
                record_play_once(library, play)

    if call.parameters.flag("submission", default=True):
        call.backend.write(record)
    else:
        call.backend.now_playing[call.device.user] = NowPlaying(plays[-1].track_id, now)
        session = call.backend.session
        session.main.post(session.online.announce, call.track(str(plays[-1].track_id)))
    return {}


def _seconds(time_given: int) -> int:
    seconds = time_given // 1000 if time_given > _MAX_SECONDS_SINCE_1970 else time_given
    return min(seconds, _MAX_SECONDS_SINCE_1970)


def get_now_playing(call: Call) -> Reply:
    playing = []
    for number, (user, (track_id, started_at)) in enumerate(
        call.backend.now_playing.copy().items()
    ):
        track, seconds = call.catalogue.get(track_id), time.time() - started_at
        if track and seconds < track.duration + _PLAYING_GRACE_SECONDS:
            player = {"username": user, "minutesAgo": int(seconds / 60), "playerId": number}
            playing.append(entries.song(call, track_id) | player)
    return {"nowPlaying": {"entry": playing}}


def set_starred(call: Call, *, starred: bool) -> Reply:
    """A song's star is a love. Taking it away leaves a ban as it is."""
    given = [one for name in ("id", "albumId", "artistId") for one in call.parameters.all(name)]
    group_ids = [one for one in given or [call.parameters.text("id")] if _is_group(call, one)]
    keys = [key for group_id in group_ids for key in call.mark_keys(group_id)]
    song_ids = [one for one in given if not one.startswith(_GROUP_PREFIXES)]
    opinions = {
        track.id: Opinion.LOVED if starred else Opinion.NONE
        for track in call.catalogue.select(call.track_ids(song_ids))
        if (track.opinion == Opinion.LOVED) != starred
    }

    def store(library: Library) -> None:
        with library.writing():
            set_opinions(library, opinions)
            marks.set_starred(library, keys, starred=starred)

    call.backend.write(store)
    return {}


def set_rating(call: Call) -> Reply:
    any_id, stars = call.parameters.text("id"), call.parameters.text("rating")
    if stars not in map(str, range(6)):
        raise ApiError(Code.GENERIC, "A rating is from 1 to 5, or 0 for none")
    if _is_group(call, any_id):
        call.backend.write(
            partial(marks.set_rating, keys=call.mark_keys(any_id), rating=int(stars))
        )
    else:
        call.backend.write(
            partial(set_stars, stars=dict.fromkeys(call.track_ids([any_id]), int(stars)))
        )
    return {}


def _is_group(call: Call, any_id: str) -> bool:
    """Whether the id is an album's or an artist's. Raises ApiError for an unknown one."""
    return any_id.startswith(_GROUP_PREFIXES) and len(call.rows_of(any_id)) > 0


def get_bookmarks(call: Call) -> Reply:
    bookmarks = {
        track.id: {
            "position": bookmark.position_ms,
            "username": call.device.user,
            "comment": bookmark.comment,
            "created": entries.timestamp(bookmark.changed_at),
            "changed": entries.timestamp(bookmark.changed_at),
            "entry": entries.song(call, track.id),
        }
        for bookmark in marks.all_bookmarks(call.library)
        if (track := call.find_track(str(bookmark.track_id)))
    }
    return {"bookmarks": {"bookmark": list(bookmarks.values())}}


def create_bookmark(call: Call) -> Reply:
    parameters = call.parameters
    bookmark = Bookmark(
        call.track(parameters.text("id")).id,
        parameters.integer("position"),
        parameters.text("comment", "")[:_MAX_TEXT_CHARACTERS],
        int(time.time()),
    )
    call.backend.write(partial(marks.save_bookmark, bookmark=bookmark))
    return {}


def delete_bookmark(call: Call) -> Reply:
    track_id = call.track(call.parameters.text("id")).id
    track_ids = [track_id, *(link.track_id for link in links_to(call.library, track_id))]
    call.backend.write(partial(marks.delete_bookmarks, track_ids=track_ids))
    return {}


def save_play_queue(call: Call, *, by_index: bool) -> Reply:
    parameters = call.parameters
    song_ids, current = parameters.all("id"), parameters.text("current", "")
    place = song_ids.index(current) if current in song_ids else 0
    if by_index and (place := parameters.integer("currentIndex", 0)) >= max(1, len(song_ids)):
        raise ApiError(Code.MISSING_PARAMETER, "The queue has no song at currentIndex")
    queue = SharedQueue(
        track_numbers(song_ids),
        len(track_numbers(song_ids[:place])),
        parameters.integer("position", 0),
        int(time.time()),
        parameters.text("c", call.device.name)[:_MAX_TEXT_CHARACTERS],
    )
    call.backend.write(partial(marks.save_shared_queue, queue=queue))
    return {}


def play_queue(call: Call, *, by_index: bool) -> Reply:
    queue = marks.shared_queue(call.library)
    rows = call.rows(queue.track_ids)
    reply = {
        "username": call.device.user,
        "changed": entries.timestamp(queue.changed_at),
        "changedBy": queue.changed_by,
        "entry": entries.songs(call, rows),
    }
    if not len(rows):
        return reply
    place = min(len(call.rows(queue.track_ids[: queue.current])), len(rows) - 1)
    current = (
        {"currentIndex": place} if by_index else {"current": str(call.catalogue.ids[rows[place]])}
    )
    has_gone = not len(call.rows(queue.track_ids[queue.current :][:1]))
    return reply | current | {"position": 0 if has_gone else queue.position_ms}


ENDPOINTS: dict[str, Endpoint] = {
    "scrobble": scrobble,
    "getNowPlaying": get_now_playing,
    "star": partial(set_starred, starred=True),
    "unstar": partial(set_starred, starred=False),
    "setRating": set_rating,
    "getBookmarks": get_bookmarks,
    "createBookmark": create_bookmark,
    "deleteBookmark": delete_bookmark,
    "savePlayQueue": partial(save_play_queue, by_index=False),
    "savePlayQueueByIndex": partial(save_play_queue, by_index=True),
    "getPlayQueue": lambda call: {"playQueue": play_queue(call, by_index=False)},
    "getPlayQueueByIndex": lambda call: {"playQueueByIndex": play_queue(call, by_index=True)},
}

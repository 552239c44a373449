"""What to ask a service about, and in which order."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from musrec_desktop.library.fields import Opinion, Track
from musrec_desktop.library.tracks import main_artist
from musrec_desktop.metadata.names import is_somebody
from musrec_desktop.online.lookups import similar_key
from musrec_desktop.online.services import Purpose
from musrec_desktop.tags.targets import Scope, TagTarget, album_target

_FAVOURITE_PLAYS = 3
_MOST_FAVOURITES = 200


class Question(NamedTuple):
    key: str  # under which the library notes when to ask again
    target: TagTarget
    tracks: list[Track]  # that it is about


class Stage(NamedTuple):
    purpose: Purpose
    questions: list[Question]


def plan(tracks: Iterable[Track], purposes: Collection[str], done: set[str]) -> list[Stage]:
    """The questions that are not `done`. Artists come first, as they cover the most tracks."""
    by_scope: dict[Scope, dict[str, Question]] = {"artist": {}, "album": {}, "song": {}}
    for track in tracks:
        for target in main_targets(track):
            key = target.key
            by_scope[target.scope].setdefault(key, Question(key, target, [])).tracks.append(track)
    artists, albums, songs = (list(questions.values()) for questions in by_scope.values())
    # Similar artists are stored by name, so a namesake can have none.
    named = [artist for artist in artists if not artist.target.title]
    favourites = _most_played_first([song for song in songs if _liking(song) >= _FAVOURITE_PLAYS])
    stages = [
        Stage(Purpose.TAGS, artists),
        Stage(Purpose.SIMILAR, _for_similar(_most_played_first(named))),
        Stage(Purpose.SIMILAR, _for_similar(favourites[:_MOST_FAVOURITES])),
        Stage(Purpose.TAGS, albums),
        Stage(Purpose.TAGS, songs),
    ]
    return [
        Stage(purpose, [question for question in questions if question.key not in done])
        for purpose, questions in stages
        if purpose in purposes
    ]


def main_targets(track: Track) -> list[TagTarget]:
    """The track's artist, album and song, where they are named well enough to look up."""
    artist = main_artist(track)
    targets = (
        TagTarget("artist", artist, track.namesake),
        album_target(track),
        TagTarget("song", artist, track.title),
    )
    usable = track.status != "failed"
    return [target for target in targets if usable and target and is_somebody(target.artist)]


def _for_similar(questions: list[Question]) -> list[Question]:
    return [question._replace(key=similar_key(question.target)) for question in questions]


def _most_played_first(questions: list[Question]) -> list[Question]:
    return sorted(questions, key=lambda one: (-_liking(one), -len(one.tracks)))


def _liking(question: Question) -> int:
    return sum(
        track.plays + _FAVOURITE_PLAYS * (track.opinion == Opinion.LOVED)
        for track in question.tracks
    )

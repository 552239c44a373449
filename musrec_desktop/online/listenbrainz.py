"""ListenBrainz: MusicBrainz's tags and its listeners' similar music without a key; scrobbling."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from musrec_desktop.online.client import (
    Ignored,
    Lookup,
    Matches,
    RefusedError,
    RejectedError,
    Song,
    Subject,
    Weights,
)
from musrec_desktop.online.credentials import Credentials
from musrec_desktop.online.listenbrainz_api import Api
from musrec_desktop.online.listenbrainz_recordings import (
    Recording,
    artist_tags,
    find_ids,
    find_recordings,
)
from musrec_desktop.online.outbox import Message

# An artist or album is found through one of its songs. Most are found by the first.
_SONGS_TRIED = slice(0, 1), slice(1, 4), slice(4, None)
# Those that its own site uses. They change now and then, so the environment can name others.
_SESSIONS = "session_based_days_7500_session_300_contribution_5_threshold"
ALGORITHMS = {
    "artist": f"{_SESSIONS}_10_limit_100_filter_True_skip_30",
    "recording": f"{_SESSIONS}_15_limit_50_skip_30_top_n_listeners_1000",
}


class ListenBrainz:
    batch_size = 200

    def __init__(self, credentials: Credentials) -> None:
        self._credentials, self._api = credentials, Api(credentials)

    def check_key(self) -> None:
        """Do nothing, since fetching needs no key."""

    def tags(self, lookups: Sequence[Lookup]) -> dict[Subject, Weights]:
        """The tags of the songs' recordings, with those of their artists and albums."""
        found = {
            subject: weights
            for recording in self._recordings(lookups)
            for subject, weights in recording.tags.items()
        }
        by_id = _artists_ids_in_files([lookup for lookup in lookups if lookup.subject not in found])
        of_artists = artist_tags(self._api, by_id.values())
        return found | {subject: of_artists.get(mbid, {}) for subject, mbid in by_id.items()}

    def identify(self, lookups: Sequence[Lookup]) -> dict[Subject, str]:
        return _artists_ids_in_files(lookups) | {
            subject: mbid
            for recording in self._recordings(lookups)
            for subject in recording.tags
            if (mbid := recording.artist_mbid if subject.scope == "artist" else recording.mbid)
        }

    def similar(self, subject: Subject, identifier: str) -> Matches:
        """What is like one subject. Asked about several, the server drops shared neighbours."""
        kind = "artist" if subject.scope == "artist" else "recording"
        name = "name" if subject.scope == "artist" else "artist_credit_name"

        def parse(reply: Any) -> Matches:
            return {
                (str(row[name]), str(row.get("recording_name") or "")): float(row["score"])
                for row in reply
                if row.get(name) and row.get("score")
            }

        variable = f"MUSREC_LISTENBRAINZ_{kind.upper()}_ALGORITHM"
        query = {
            f"{kind}_mbids": [identifier],
            "algorithm": os.environ.get(variable, ALGORITHMS[kind]),
        }
        return self._api.labs(f"similar-{kind}s", [query], parse)

    def start_sign_in(self) -> str:
        return ""

    def finish_sign_in(self, page: str) -> Credentials:
        name = self._api.as_user("validate-token", lambda it: it["valid"] and str(it["user_name"]))
        if not name:
            raise RefusedError("ListenBrainz does not accept this token; copy it again")
        return replace(self._credentials, username=name)

    def now_playing(self, play: Message) -> None:
        self._submit("playing_now", [{"track_metadata": _track_metadata(play)}])

    def already_scrobbled(self, plays: Sequence[Message]) -> set[int]:
        return set()  # it keeps one listen for each time and title

    def scrobble(self, plays: Sequence[Message]) -> list[Ignored | None]:
        listens = [
            {"listened_at": play.started_at, "track_metadata": _track_metadata(play)}
            for play in plays
        ]
        self._submit("single" if len(listens) == 1 else "import", listens)
        return [None] * len(plays)

    def set_loved(self, love: Message) -> None:
        """Love or unlove a song, which the server knows only by its recording's id."""
        song, score = Song(love.artist, love.title), int(love.action == "love")
        if mbid := love.recording_mbid or find_ids(self._api, [song]).get(song):
            feedback = {"recording_mbid": mbid, "score": score}
            self._api.as_user("feedback/recording-feedback", _status, json=feedback)
        elif score:
            raise RejectedError("MusicBrainz does not know this recording")

    def taste(self) -> None:
        return None

    def _recordings(self, lookups: Sequence[Lookup]) -> list[Recording]:
        recordings: list[Recording] = []
        for tried in _SONGS_TRIED:
            answered = {subject for recording in recordings for subject in recording.tags}
            left = [lookup for lookup in lookups if lookup.subject not in answered]
            songs = [song for lookup in left for song in lookup.songs[tried]]
            recordings += find_recordings(self._api, songs).values()
        return recordings

    def _submit(self, kind: str, listens: list[Any]) -> None:
        self._api.as_user("submit-listens", _status, json={"listen_type": kind, "payload": listens})


def _artists_ids_in_files(lookups: Sequence[Lookup]) -> dict[Subject, str]:
    return {
        subject: song.artist_mbid
        for subject, songs, _ in lookups
        for song in songs
        if subject.scope == "artist" and song.artist_mbid
    }


def _track_metadata(play: Message) -> dict[str, Any]:
    details = {
        "duration": play.duration,
        "recording_mbid": play.recording_mbid,
        "release_artist_name": play.album_artist,
        "submission_client": "musrec",
    }
    return {
        "artist_name": play.artist,
        "track_name": play.title,
        **({"release_name": play.album} if play.album else {}),
        "additional_info": {name: value for name, value in details.items() if value},
    }


def _status(reply: Any) -> str:
    return str(reply["status"])

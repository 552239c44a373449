"""What a service's client can do, and the ways in which a request can fail."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from musrec_desktop.errors import UserError
from musrec_desktop.online.credentials import Credentials
from musrec_desktop.online.outbox import Message

Weights = Mapping[str, float]  # by tag, up to 100
Matches = Mapping[tuple[str, str], float]  # by artist and title, on any scale


class UnavailableError(UserError):
    """A passing failure: the same request may succeed later."""


class RefusedError(UserError):
    """A lasting failure, such as a bad key: the request fails until the user acts."""


class SignedOutError(RefusedError):
    """The service no longer accepts the session or token."""


class RejectedError(UserError):
    """The service will never take one of the plays or loves that were sent."""


class Subject(NamedTuple):
    scope: str  # "song", "album" or "artist"
    artist: str
    title: str = ""  # for an artist, `Song.namesake`


class Song(NamedTuple):
    """A track's names, and the MusicBrainz ids that its file has."""

    artist_lines: str  # the whole credit
    title: str
    artist: str = ""  # the main one
    album: str = ""
    album_artist: str = ""
    recording_mbid: str = ""
    artist_mbid: str = ""
    namesake: str = ""  # as in Track


class Lookup(NamedTuple):
    subject: Subject
    songs: Sequence[Song]  # some that it is about
    is_name_shared: bool = False  # the subject is one of several artists of its name


class Ignored(NamedTuple):
    """A play that the service did not take."""

    reason: str
    retry_in: int = 0  # seconds; 0 if it would be ignored again


class TagClient(Protocol):
    """What a service needs in order to give tags and similar music."""

    batch_size: int  # of lookups

    def check_key(self) -> None:
        """Raise UserError if the credentials will not do for fetching."""

    def tags(self, lookups: Sequence[Lookup]) -> Mapping[Subject, Weights]:
        """Each subject's tags. Those without any may be left out, and others may be added."""

    def identify(self, lookups: Sequence[Lookup]) -> Mapping[Subject, str]:
        """The id that `similar` needs for each subject, less those that are unknown."""

    def similar(self, subject: Subject, identifier: str) -> Matches:
        """Artists like an artist, with empty titles, or songs like a song."""


class ScrobblingClient(Protocol):
    """What a service needs in order to take plays and loves."""

    def start_sign_in(self) -> str:
        """The address of the page on which the user allows musrec, or "" if there is no need."""

    def finish_sign_in(self, page: str) -> Credentials: ...

    def now_playing(self, play: Message) -> None: ...

    def already_scrobbled(self, plays: Sequence[Message]) -> set[int]:
        """The start times of the plays that the service has already."""

    def scrobble(self, plays: Sequence[Message]) -> list[Ignored | None]:
        """One outcome for each of at most 50 plays; None if it was taken."""

    def set_loved(self, love: Message) -> None: ...

    def taste(self) -> list[tuple[str, str, int, bool]] | None:
        """The user's top and loved tracks: artist, title, plays and love. None if not offered."""

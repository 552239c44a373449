"""Fetching albums' covers from the Cover Art Archive, finding their ids at MusicBrainz."""

import json
import os
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from musrec_desktop.library.browse.groups import VARIOUS, TrackGroup
from musrec_desktop.library.database import Library
from musrec_desktop.library.fields import Track
from musrec_desktop.metadata.names import artist_key, is_somebody
from musrec_desktop.online.client import RefusedError, UnavailableError
from musrec_desktop.online.contact import check_contact
from musrec_desktop.online.guessed_names import guessed_fields
from musrec_desktop.online.musicbrainz_ids import valid_mbid
from musrec_desktop.online.rate_limit import USER_AGENT, shared_client
from musrec_desktop.text import fold, fold_for_search

Parsed = TypeVar("Parsed")

SECONDS_APART = 1.0  # at each of the two services
_RELEASES_ASKED_FOR = 100  # the most that a search gives
_TRIES_AN_ALBUM = 2
_MOST_FAILURES_IN_A_ROW = 3


class WantedCover(NamedTuple):
    """What is known of an album that lacks a cover."""

    name: str  # empty if it came from a path
    artist: str
    mbid: str  # of its release
    year: int  # of this edition
    track_count: int  # at least; some may be missing

    @classmethod
    def of(cls, library: Library, album: TrackGroup, tracks: Sequence[Track]) -> "WantedCover":
        mbids = {valid_mbid(track.album_mbid) for track in tracks} - {""}
        last_numbers = {
            track.disc: track.number for track in sorted(tracks, key=lambda t: t.number)
        }
        is_named = is_somebody(album.artist) or fold(album.artist) == fold(VARIOUS)
        return cls(
            album.name
            if is_named and not any(_has_guessed_names(library, track) for track in tracks)
            else "",
            album.artist.partition("; ")[0],
            mbids.pop() if len(mbids) == 1 else "",
            max(track.release_year or track.year for track in tracks),
            max(len(tracks), sum(last_numbers.values())),
        )


class CoverArchive:
    """A client of both services. Making one raises UserError if there is no contact address."""

    def __init__(self, contact: str) -> None:
        check_contact(contact)
        if not contact:
            raise RefusedError("MusicBrainz requires your email or web address as a contact")
        self._headers = {"User-Agent": f"{USER_AGENT} ( {contact} )"}

    def front_covers(self, albums: Sequence[WantedCover]) -> Iterator[bytes | None]:
        """Each album's cover, or None. Raises UnavailableError once a service seems to be down."""
        failures = 0
        for album in albums:
            cover = None
            for _ in range(_TRIES_AN_ALBUM):
                try:
                    cover, failures = self._front_cover(album), 0
                    break
                except UnavailableError:
                    if (failures := failures + 1) >= _MOST_FAILURES_IN_A_ROW * _TRIES_AN_ALBUM:
                        raise
            yield cover

    def _front_cover(self, album: WantedCover) -> bytes | None:
        if album.mbid and (cover := self._front(f"release/{album.mbid}")):
            return cover
        if album.name and (group := self._release_group(album)):
            return self._front(f"release-group/{group}")
        return None

    def _front(self, entity: str) -> bytes | None:
        """The archive redirects to the picture, which the Internet Archive holds."""
        path = f"/{entity}/front-500"
        return self._get(
            "The Cover Art Archive", "coverartarchive.org", path, bytes, follow_redirects=True
        )

    def _release_group(self, album: WantedCover) -> str | None:
        query = f"release:{_phrase(album.name)} AND artist:{_phrase(album.artist)}"
        return self._get(
            "MusicBrainz",
            "musicbrainz.org",
            "/ws/2/release",
            lambda reply: _sure_match(album, json.loads(reply)),
            params={"query": query, "fmt": "json", "limit": _RELEASES_ASKED_FOR},
        )

    def _get(
        self, service: str, netloc: str, path: str, parse: Callable[[bytes], Parsed], **options: Any
    ) -> Parsed | None:
        """The parsed reply; None if the service has no such thing."""
        netloc = os.environ.get("MUSREC_COVER_ART_HOST", netloc)
        client = shared_client(service, netloc, SECONDS_APART)
        reply = client.request("GET", f"https://{netloc}{path}", headers=self._headers, **options)
        if not reply.is_success and reply.status_code not in (400, 404):
            raise client.back_off(f"refused the request (HTTP {reply.status_code})")
        try:
            parsed = parse(reply.content) if reply.is_success else None
        except (LookupError, ValueError, TypeError, AttributeError):
            raise client.back_off("sent a reply that makes no sense") from None
        client.reset_back_off()
        return parsed


def _has_guessed_names(library: Library, track: Track) -> bool:
    """Whether the track's album or artist may have come from its path, uncorrected."""
    try:
        return not guessed_fields(library, track.id).isdisjoint({"album", "artist_lines"})
    except OSError:
        return True


def _phrase(text: str) -> str:
    """The text as a phrase of Lucene's query language, in which nothing is an operator."""
    return '"' + re.sub(r'["\\]', r"\\\g<0>", text) + '"'


def _sure_match(album: WantedCover, reply: Any) -> str | None:
    """The one release group with the album's names and its number of tracks or its year.

    A compilation needs both, as does an album whose names several groups have.
    """
    named = [
        release
        for release in reply["releases"]
        if fold_for_search(release["title"]) == fold_for_search(album.name)
        and _squeezed(_credit(release)) == _squeezed(album.artist)
    ]
    is_common = len({one["release-group"]["id"] for one in named}) > 1 or not is_somebody(
        album.artist
    )
    enough = all if is_common or reply["count"] > len(reply["releases"]) else any
    groups = {
        one["release-group"]["id"]
        for one in named
        if enough(
            [
                one.get("track-count") == album.track_count,
                one.get("date", "")[:4] == str(album.year),
            ]
        )
    }
    return valid_mbid(groups.pop()) if len(groups) == 1 else None


def _credit(release: Any) -> str:
    return "".join(
        (one.get("name") or one["artist"]["name"]) + one.get("joinphrase", "")
        for one in release["artist-credit"]
    )


def _squeezed(artist: str) -> str:
    return fold_for_search(artist_key(artist)) or artist

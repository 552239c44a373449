"""MusicBrainz's tags, in bulk and without a key, through ListenBrainz."""

import os
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from musrec_desktop.online.host import shared_client

Parsed = TypeVar("Parsed")
Weights = dict[str, float]

SECONDS_APART = 1.0
_SCOPES = {"song": "recording", "album": "release_group", "artist": "artist"}


def find_recordings(names: Sequence[tuple[str, str]]) -> dict[int, str]:
    """MusicBrainz ids for (artist, title) pairs, by position. A name must match nearly exactly."""
    query = [{"artist_credit_name": artist, "recording_name": title} for artist, title in names]

    def parse(reply: Any) -> dict[int, str]:
        return {
            int(row["index"]): str(row["recording_mbid"]) for row in reply if row["recording_mbid"]
        }

    return _request("labs.api.listenbrainz.org", "POST", "/acr-lookup/json", parse, json=query)


def recording_tags(mbids: Sequence[str]) -> dict[str, dict[str, Weights]]:
    """By recording and then scope. Unknown recordings are left out."""

    def parse(reply: Any) -> dict[str, dict[str, Weights]]:
        return {
            mbid: {scope: _weights(entry, part) for scope, part in _SCOPES.items()}
            for mbid, entry in reply.items()
        }

    query = {"recording_mbids": list(mbids), "inc": "artist tag"}
    return _request("api.listenbrainz.org", "POST", "/1/metadata/recording/", parse, json=query)


def artist_tags(mbids: Sequence[str]) -> dict[str, Weights]:
    def parse(reply: Any) -> dict[str, Weights]:
        return {entry["artist_mbid"]: _weights(entry, "artist") for entry in reply}

    query = {"artist_mbids": ",".join(mbids), "inc": "tag"}
    return _request("api.listenbrainz.org", "GET", "/1/metadata/artist/", parse, params=query)


def _weights(entry: Any, part: str) -> Weights:
    """Votes, scaled so that the top tag has 100. Of several artists, only the first counts."""
    tags = (entry.get("tag") or {}).get(part) or []
    if credited := (entry.get("artist") or {}).get("artists") if part == "artist" else None:
        first = credited[0].get("artist_mbid")
        tags = [tag for tag in tags if tag.get("artist_mbid", first) == first]
    votes = {str(tag["tag"]): tag["count"] for tag in tags if tag["count"] > 0}
    return {name: round(100 * count / max(votes.values())) for name, count in votes.items()}


def _request(
    netloc: str, method: str, path: str, parse: Callable[[Any], Parsed], **content: Any
) -> Parsed:
    netloc = os.environ.get("MUSREC_LISTENBRAINZ_HOST", netloc)
    client = shared_client("ListenBrainz", netloc, SECONDS_APART)
    reply = client.request(method, f"https://{netloc}{path}", **content)
    if not reply.is_success:
        raise client.back_off(f"refused the request (HTTP {reply.status_code})")
    try:
        parsed = parse(reply.json())
    except (LookupError, ValueError, TypeError, AttributeError):
        raise client.back_off("sent a reply that makes no sense") from None
    client.reset_back_off()
    return parsed

"""When each subject is next to be looked up, and storing what a service said of it."""

import re
import time
from collections.abc import Iterable

from musrec_desktop.library.database import Library
from musrec_desktop.tags.normalising import MAX_TAG_LENGTH
from musrec_desktop.tags.sources import Weights, store_tag_set
from musrec_desktop.tags.targets import TagTarget

_MBID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_DAY = 86_400
_AGAIN_WITH_TAGS, _AGAIN_WITHOUT, _AGAIN_AFTER_FAILURE = 120 * _DAY, 28 * _DAY, 600
_TAGS_KEPT, _WEAKEST_KEPT = 30, 2


def not_yet_due(library: Library, source: str) -> set[str]:
    """Subjects' keys."""
    query = "SELECT subject FROM lookups WHERE source = ? AND due_at > ?"
    return {key for (key,) in library.rows(query, [source, time.time()])}


def record_answer(library: Library, target: TagTarget, source: str, weights: Weights) -> None:
    """An empty answer never erases tags: services drop them for a while by mistake."""
    usable = [
        name
        for name, weight in weights.items()
        if weight >= _WEAKEST_KEPT and len(name) <= MAX_TAG_LENGTH
    ]
    strongest = sorted(usable, key=weights.__getitem__, reverse=True)[:_TAGS_KEPT]
    with library.writing():
        if strongest:
            store_tag_set(
                library,
                target,
                source,
                {name: round(min(100, weights[name])) for name in strongest},
            )
        _postpone(library, [target], source, _AGAIN_WITH_TAGS if strongest else _AGAIN_WITHOUT)


def record_failure(library: Library, targets: Iterable[TagTarget], source: str) -> None:
    _postpone(library, targets, source, _AGAIN_AFTER_FAILURE)


def stored_megabytes(library: Library, source: str) -> float:
    query = "SELECT total(length(CAST(weights AS BLOB))) FROM tag_sets WHERE source = ?"
    return float(library.value(query, [source])) / 1e6


def musicbrainz_ids(library: Library, track_id: int) -> tuple[str, str]:
    """The recording's and the artist's; empty where the file has none, or a malformed one."""
    row = library.rows(
        "SELECT recording_mbid, artist_mbid FROM tracks WHERE id = ?", [track_id]
    ).fetchone()
    recording, artist = (
        found[0] if (found := _MBID.match(text.lower())) else "" for text in row or ("", "")
    )
    return recording, artist


def _postpone(library: Library, targets: Iterable[TagTarget], source: str, seconds: int) -> None:
    due_at = int(time.time()) + seconds
    with library.writing() as db:
        db.conn.executemany(
            "REPLACE INTO lookups VALUES (?, ?, ?)",
            [(target.key, source, due_at) for target in targets],
        )

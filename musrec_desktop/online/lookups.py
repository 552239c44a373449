"""When each target is next to be looked up, and storing what a service said of it."""

import time
from collections.abc import Iterable, Mapping

from musrec_desktop.library.database import Library
from musrec_desktop.metadata.names import artist_key
from musrec_desktop.online.similar_lists import store_similar
from musrec_desktop.tags.normalising import MAX_TAG_LENGTH
from musrec_desktop.tags.sources import IMPORTED, Weights, read_tag_sets, store_tag_set
from musrec_desktop.tags.targets import TagTarget
from musrec_desktop.text import one_line

_DAY = 86_400
_SECONDS_AFTER_ANSWER = 120 * _DAY
_SECONDS_AFTER_NOTHING = 28 * _DAY
_SECONDS_AFTER_FAILURE = 600
_TAGS_KEPT = 30
_LEAST_WEIGHT_KEPT = 2
_SIMILAR_KEPT = 100
_LONGEST_NAME = 300


def similar_key(target: TagTarget) -> str:
    """The key of a target's look-up for what is similar. That for tags is the target's own."""
    return f"similar\n{target.key}"


def not_yet_due(library: Library, source: str) -> set[str]:
    """The keys of the look-ups that need not be made again yet."""
    query = "SELECT subject FROM lookups WHERE source = ? AND due_at > ?"
    return {key for (key,) in library.rows(query, [source, time.time()])}


def record_tags(library: Library, target: TagTarget, source: str, weights: Weights) -> None:
    """Store a service's tags. An empty answer erases none, as services drop them by mistake."""
    usable = [
        name
        for name, weight in weights.items()
        if weight >= _LEAST_WEIGHT_KEPT and len(name) <= MAX_TAG_LENGTH
    ]
    strongest = sorted(usable, key=weights.__getitem__, reverse=True)[:_TAGS_KEPT]
    kept = {name: round(min(100, weights[name])) for name in strongest}
    with library.writing():
        if kept and kept != read_tag_sets(library, target.key).get(source):
            store_tag_set(library, target, source, kept)
        _postpone(library, [target.key], source, _wait_after(kept))


def record_similar(
    library: Library, target: TagTarget, source: str, matches: Mapping[tuple[str, str], float]
) -> None:
    """Store matches, by artist and title and on any scale. An empty answer erases nothing."""
    usable = [
        names
        for names, match in matches.items()
        if 0 < match < float("inf")
        and bool(names[1]) == bool(target.title)
        and len("".join(names)) <= _LONGEST_NAME
    ]
    best = sorted(usable, key=matches.__getitem__, reverse=True)[:_SIMILAR_KEPT]
    entries = {
        "\n".join(map(one_line, names)).rstrip(): max(
            1, round(matches[names] / matches[best[0]] * 100)
        )
        for names in best
    }
    with library.writing():
        if entries:
            store_similar(library, target.artist, target.title, source, entries)
        _postpone(library, [similar_key(target)], source, _wait_after(entries))


def record_failure(library: Library, keys: Iterable[str], source: str) -> None:
    _postpone(library, keys, source, _SECONDS_AFTER_FAILURE)


def forget_artists(library: Library, names: Iterable[str]) -> None:
    """Drop the tags and similar artists that were fetched for these names, and ask again."""
    targets = [TagTarget("artist", name) for name in names]
    with library.writing() as db:
        db.conn.executemany(
            "DELETE FROM tag_sets WHERE subject = ? AND source != ?",
            [(target.key, IMPORTED) for target in targets],
        )
        db.conn.executemany(
            "DELETE FROM similar_lists WHERE subject = ?",
            [(artist_key(target.artist),) for target in targets],
        )
        # A namesake's key is the name's, followed by an id.
        db.conn.executemany(
            "DELETE FROM lookups WHERE instr(subject, ?) = 1",
            [(key,) for target in targets for key in (target.key, similar_key(target))],
        )


def stored_megabytes(library: Library, source: str) -> float:
    query = "SELECT total(length(CAST({} AS BLOB))) FROM {} WHERE source = ?".format
    tables = [("weights", "tag_sets"), ("entries", "similar_lists")]
    return sum(float(library.value(query(*table), [source])) for table in tables) / 1e6


def _wait_after(answer: object) -> int:
    return _SECONDS_AFTER_ANSWER if answer else _SECONDS_AFTER_NOTHING


def _postpone(library: Library, keys: Iterable[str], source: str, seconds: int) -> None:
    due_at = int(time.time()) + seconds
    with library.writing() as db:
        db.conn.executemany(
            "REPLACE INTO lookups VALUES (?, ?, ?)", [(key, source, due_at) for key in keys]
        )

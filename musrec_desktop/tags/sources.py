"""Tags as their sources gave them, one set for each subject and source."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from math import isclose

from musrec_desktop.library.database import IN_IDS, Library
from musrec_desktop.library.fields import Track
from musrec_desktop.library.scan.inventory import track_ids_of
from musrec_desktop.library.tracks import stored_tracks
from musrec_desktop.tags.normalising import clean_tags, tag_name
from musrec_desktop.tags.targets import TagTarget, targets_of

LASTFM = "last.fm"
LISTENBRAINZ = "listenbrainz"

IMPORTED = "import"
_pack = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
_SETS_OF = f"SELECT subject, source, weights FROM tag_sets WHERE subject {IN_IDS} ORDER BY 1, 2"

Weights = Mapping[str, float]  # 0 to 100, by the source's own spelling


def read_tag_sets(library: Library, target_key: str) -> dict[str, Weights]:
    """A target's tags, by source."""
    return tag_sets_of(library, [target_key]).get(target_key, {})


def tag_sets_of(library: Library, target_keys: Sequence[str]) -> dict[str, dict[str, Weights]]:
    """The tags of those targets that have any, by key and source."""
    rows = library.db.conn.execute(_SETS_OF, [_pack(target_keys)]).fetchall()
    parsed = json.loads(f"[{','.join(weights for _, _, weights in rows)}]")  # faster than singly
    found: dict[str, dict[str, Weights]] = {}
    for (key, source, _), weights in zip(rows, parsed, strict=True):
        found.setdefault(key, {})[source] = weights
    return found


def has_tags_from(library: Library, source: str) -> bool:
    return bool(library.value("SELECT 1 FROM tag_sets WHERE source = ?", [source]))


def store_tag_set(library: Library, target: TagTarget, source: str, weights: Weights) -> None:
    with library.writing():
        _store(library, target.key, source, weights)


def add_to_tag_set(library: Library, target_key: str, source: str, weights: Weights) -> int:
    """Give tags new weights, inside the caller's transaction. Returns the size of the set.

    A set that already says the same, in any spelling, is not written.
    """
    query = "SELECT weights FROM tag_sets WHERE subject = ? AND source = ?"
    if stored := library.value(query, [target_key, source]):
        earlier = json.loads(stored)
        said = _by_key(earlier)
        changed = {
            name: weight
            for name, weight in weights.items()
            if not isclose(said.get(tag_name(name).key, -1), weight, rel_tol=1e-4)
        }
        if not changed:
            return len(earlier)
        keys = {tag_name(name).key for name in changed}
        weights = {n: w for n, w in earlier.items() if tag_name(n).key not in keys} | changed
    _store(library, target_key, source, weights)
    return len(weights)


@contextmanager
def keeping_imported_tags(library: Library, *track_ids: int) -> Iterator[None]:
    """Wrap a change of tracks' names, so that they keep their imported tags."""
    olds = stored_tracks(library, track_ids) if has_tags_from(library, IMPORTED) else []
    yield
    if olds:
        for old, new in zip(olds, stored_tracks(library, track_ids), strict=True):
            carry_imported_tags(library, old, new)


def keeping_imported_tags_of_file(library: Library, file_id: int) -> AbstractContextManager[None]:
    return keeping_imported_tags(library, *track_ids_of(library, file_id))


def carry_imported_tags(library: Library, old: Track, new: Track) -> None:
    """Keep a track's imported tags when its names change.

    They are filed under the song, because the new artist may be somebody else altogether.
    """
    if targets_of(old) == targets_of(new):
        return
    with library.writing():
        kept = _imported(library, new)
        if lost := {key: tag for key, tag in _imported(library, old).items() if key not in kept}:
            add_to_tag_set(library, targets_of(new)[0].key, IMPORTED, dict(lost.values()))


def _imported(library: Library, track: Track) -> dict[str, tuple[str, float]]:
    """Each tag's strongest spelling and weight, by key."""
    claims = [
        claim
        for target in targets_of(track)
        for claim in read_tag_sets(library, target.key).get(IMPORTED, {}).items()
    ]
    claims.sort(key=lambda claim: claim[1])
    return {tag_name(name).key: (name, weight) for name, weight in claims if weight}


def _by_key(weights: Weights) -> dict[str, float]:
    """The strongest weight of each tag in a set; one name can hold several tags."""
    return {
        tag.key: weights[name]
        for name in sorted(weights, key=weights.__getitem__)
        for tag in (tag_name(name), *clean_tags(name))
    }


def _store(library: Library, target_key: str, source: str, weights: Weights) -> None:
    row = [target_key, source, _pack(weights)]
    library.db.conn.execute("REPLACE INTO tag_sets VALUES (?, ?, ?)", row)

"""Tracks whose files are offline or deleted: handing on their history, and forgetting them."""

from typing import NamedTuple

from musrec_desktop.library.corrections import store_metadata, uncorrected
from musrec_desktop.library.database import Library

_MISSING = "FROM files JOIN roots ON roots.id = root_id WHERE presence IN ('offline', 'deleted')"
_TABLES = ("listens", "imported_listens", "playlist_tracks", "owner_tags", "corrections")
HAS_HISTORY = " OR ".join(
    [
        "opinion OR plays OR imported_plays OR imported_skips",
        "coalesce(own_rating, imported_rating) IS NOT NULL",
        *(f"EXISTS (SELECT 1 FROM {table} WHERE track_id = tracks.id)" for table in _TABLES),
    ]
)


class MissingTracks(NamedTuple):
    folder: bytes
    offline: int
    deleted: int


def missing_by_root(library: Library) -> list[MissingTracks]:
    rows = library.rows(
        "SELECT roots.path, sum(presence = 'offline'), sum(presence = 'deleted') "
        "FROM files JOIN roots ON roots.id = root_id JOIN tracks ON file_id = files.id "
        "WHERE presence IN ('offline', 'deleted') AND successor_id IS NULL GROUP BY roots.path"
    )
    return list(map(MissingTracks._make, rows))


def forget_missing(library: Library, folder: bytes = b"") -> int:
    """Those whose paths start with `folder`, and their history. Returns how many tracks went."""
    chosen = (
        f"SELECT files.id {_MISSING} AND substr(CAST(roots.path || files.path AS BLOB), 1, ?) = ?"
    )
    with library.writing() as db:
        place = [len(folder), folder]
        count = library.value(
            f"SELECT count(*) FROM tracks WHERE successor_id IS NULL AND file_id IN ({chosen})",
            place,
        )
        db.execute(f"DELETE FROM files WHERE id IN ({chosen})", place)
    return int(count)


class Recording(NamedTuple):
    """What tells whether two tracks hold the same music."""

    track_id: int
    present: bool
    digest: bytes | None
    start: float
    duration: float
    title: str
    artist_lines: str
    album: str
    guessed: bool
    has_history: bool


def has_missing_tracks(library: Library) -> bool:
    return bool(library.value("SELECT 1 FROM files WHERE presence IN ('offline', 'deleted')"))


def recordings(library: Library) -> list[Recording]:
    """In order of id: the analysed tracks, the offline, and the deleted that have a history."""
    rows = library.rows(
        "SELECT tracks.id, presence = 'present', digest, start, tracks.duration, title, "
        f"artist_lines, album, guessed, ({HAS_HISTORY}) AS has_history "
        "FROM tracks JOIN files ON files.id = file_id WHERE presence = 'offline' "
        "OR presence = 'present' AND problem = '' OR presence = 'deleted' AND (has_history "
        "OR successor_id IS NULL) ORDER BY tracks.id"
    )
    return list(map(Recording._make, rows))


def hand_over(library: Library, missing_id: int, playable_id: int) -> None:
    """The missing track leaves the lists. A track with a history of its own keeps both for good."""
    with library.writing() as db:
        presence = (
            "SELECT presence FROM tracks JOIN files ON files.id = file_id WHERE tracks.id = ?"
        )
        missing, playable = (library.value(presence, [one]) for one in (missing_id, playable_id))
        if missing not in ("offline", "deleted") or playable != "present":
            return  # another scan has found otherwise since
        merges = library.value(f"SELECT {HAS_HISTORY} FROM tracks WHERE id = ?", [playable_id])
        lends = library.value(f"SELECT {HAS_HISTORY} FROM tracks WHERE id = ?", [missing_id])
        _move_history(library, missing_id, playable_id)
        db.execute(
            "UPDATE tracks SET successor_id = ? WHERE id = ?",
            [playable_id if lends and not merges else missing_id, missing_id],
        )
        db.execute(
            "UPDATE files SET presence = 'deleted' WHERE id = (SELECT file_id FROM tracks WHERE "
            "id = ?) AND NOT EXISTS (SELECT 1 FROM tracks WHERE file_id = files.id "
            "AND successor_id IS NULL)",
            [missing_id],
        )


def hand_back(library: Library) -> None:
    """Tracks whose files have returned get their history back."""
    query = (
        "SELECT tracks.id, successor_id FROM tracks JOIN files ON files.id = file_id "
        "WHERE successor_id IS NOT NULL AND presence = 'present'"
    )
    with library.writing() as db:
        while returned := library.rows(query).fetchone():
            track_id, successor_id = returned
            if successor_id != track_id:
                _move_history(library, successor_id, track_id)
            db.execute("UPDATE tracks SET successor_id = NULL WHERE id = ?", [track_id])


def _move_history(library: Library, source_id: int, target_id: int) -> None:
    """Plays add up. Where the two disagree on an opinion, rating, tag or name, the target wins."""
    db, ids = library.db, {"source": source_id, "target": target_id}
    for table in _TABLES:
        db.execute(f"UPDATE OR IGNORE {table} SET track_id = :target WHERE track_id = :source", ids)
        db.execute(f"DELETE FROM {table} WHERE track_id = :source", ids)
    db.execute(
        """UPDATE tracks SET
            plays = tracks.plays + source.plays,
            imported_plays = max(tracks.imported_plays, source.imported_plays, source.file_plays),
            imported_skips = max(tracks.imported_skips, source.imported_skips),
            imported_love = max(tracks.imported_love, source.imported_love),
            liked_at = max(tracks.liked_at, source.liked_at),
            last_played = max(tracks.last_played, source.last_played),
            added_at = min(tracks.added_at, source.added_at),
            opinion = iif(tracks.opinion, tracks.opinion, source.opinion),
            own_rating = coalesce(tracks.own_rating, source.own_rating),
            imported_rating = coalesce(
                tracks.imported_rating, source.imported_rating,
                iif(tracks.rating, NULL, nullif(source.rating, 0))
            )
        FROM tracks AS source WHERE tracks.id = :target AND source.id = :source""",
        ids,
    )
    db.execute(
        "UPDATE tracks SET plays = 0, imported_plays = 0, last_played = 0, opinion = 0, "
        "own_rating = NULL, imported_skips = 0, imported_rating = NULL, imported_love = 0, "
        "liked_at = 0 WHERE id = :source",
        ids,
    )
    db.execute("UPDATE tracks SET successor_id = :target WHERE successor_id = :source", ids)
    for track_id in (source_id, target_id):  # the corrections have moved
        if own := uncorrected(library, track_id):
            store_metadata(library, track_id, own)
    if library.value("SELECT 1 FROM owner_tags WHERE track_id = ?", [target_id]):
        db.execute("UPDATE revision SET latest = latest + 1, of_tags = latest + 1")

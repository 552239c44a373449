"""Stored results of analysis, by track, analyser and version."""

import json
from collections.abc import Iterable, Mapping

import numpy as np

from musrec_desktop.arrays import Floats, Ints
from musrec_desktop.audio.config import ANALYSER_VERSIONS
from musrec_desktop.audio.mel_filters import MFS_SCALE
from musrec_desktop.library.database import Library
from musrec_desktop.library.scan.matching import HEAD_DIGEST_BYTES

Versions = Mapping[str, str]  # by analyser

_STORED_AS = "<f2"
_MEASURE_COLUMNS = {
    "bpm": "measured_bpm",
    **{name: name for name in ("energy", "valence", "vocals", "loudness")},
}
_STORE_MEASURES = f"UPDATE tracks SET {' = ?, '.join(_MEASURE_COLUMNS.values())} = ? WHERE id = ?"
_CURRENT = "version IS json_extract(:versions, '$.' || analyser)"
_NEEDS_ANALYSIS = f"""
FROM tracks JOIN files ON files.id = file_id WHERE presence = 'present' AND (
    (SELECT count(*) FROM analyses WHERE track_id = tracks.id AND {_CURRENT})
        < (SELECT count(*) FROM json_each(:versions))
    OR problem = '' AND length(digest) = {HEAD_DIGEST_BYTES}
)"""


def store_analysis(
    library: Library,
    track_id: int,
    versions: Versions,
    *,
    results: Mapping[str, Floats],
    measures: Mapping[str, float | None] = {},
    digest: bytes | None = None,
    duration: float = 0.0,
    problem: str = "",
    complete: bool = True,
) -> None:
    """`results` go by analyser, and are empty for silence and for an undecodable file.

    `duration` is the file's, as measured. It corrects the track's; `files` keeps the stated one.
    """
    with library.writing() as db:
        file_id = library.value("SELECT file_id FROM tracks WHERE id = ?", [track_id])
        if not file_id:
            return
        db.execute("UPDATE tracks SET problem = ? WHERE id = ?", [problem, track_id])
        db.execute(
            'UPDATE tracks SET duration = :length - start WHERE id = :id AND "end" IS NULL '
            "AND :length > start AND (NOT duration OR abs(start + duration - :length) > 1)",
            {"length": duration, "id": track_id},
        )
        db.execute(_STORE_MEASURES, [*map(measures.get, _MEASURE_COLUMNS), track_id])
        db.execute(
            "UPDATE files SET digest = coalesce(:digest, digest), "
            "complete = :complete AND NOT (:length AND :length < duration - 1), "
            "duration = iif(duration, duration, :length) WHERE id = :id",
            {"digest": digest, "complete": complete, "length": duration, "id": file_id},
        )
        blobs = {name: result.astype(_STORED_AS).tobytes() for name, result in results.items()}
        db.conn.executemany(
            "REPLACE INTO analyses VALUES (?, ?, ?, ?)",
            [(track_id, name, version, blobs.get(name)) for name, version in versions.items()],
        )


def store_transient_problem(library: Library, track_id: int, problem: str) -> None:
    """The next scan tries again. A track that earlier results still describe stays ready."""
    with library.writing() as db:
        db.execute(
            "UPDATE tracks SET problem = ? WHERE id = ? AND problem IS NOT ''", [problem, track_id]
        )


def discard_analyses(library: Library, track_ids: Iterable[int]) -> None:
    """Make these tracks pending again."""
    with library.writing() as db:
        for track_id in track_ids:
            db.execute("DELETE FROM analyses WHERE track_id = ?", [track_id])
            db.execute("UPDATE tracks SET problem = NULL WHERE id = ?", [track_id])


def discard_analyses_of_file(library: Library, file_id: int) -> None:
    with library.writing() as db:
        rows = library.rows("SELECT id FROM tracks WHERE file_id = ?", [file_id]).fetchall()
        discard_analyses(library, [track_id for (track_id,) in rows])
        db.execute("UPDATE files SET digest = NULL, complete = NULL WHERE id = ?", [file_id])


def copy_analyses(library: Library, original_id: int, copy_id: int) -> None:
    """Give a new file what is known of another with the same audio, to spare analysing it."""
    pairs = (
        "FROM tracks AS original WHERE original.file_id = :original AND tracks.file_id = :copy "
        'AND (original.start, original."end") IS (tracks.start, tracks."end") '
        "AND original.problem = ''"
    )
    ids = {"original": original_id, "copy": copy_id}
    columns = ("problem", "duration", *_MEASURE_COLUMNS.values())
    with library.writing() as db:
        assignments = ", ".join(f"{column} = original.{column}" for column in columns)
        db.execute(f"UPDATE tracks SET {assignments} {pairs}", ids)
        db.execute(
            "INSERT INTO analyses SELECT tracks.id, analyser, version, result "
            f"{pairs.replace('FROM', 'FROM tracks, analyses,')} AND track_id = original.id",
            ids,
        )
        db.execute(
            "UPDATE files SET (digest, complete, encoding, needs_reading) = (SELECT digest, "
            "complete, encoding, encoding != '' FROM files WHERE id = :original) WHERE id = :copy",
            ids,
        )


def drop_superseded(library: Library, versions: Versions) -> None:
    """Older results go once no listed track depends on them, or on learning from them."""
    known = {"versions": json.dumps(versions)}
    older = f"FROM analyses AS older WHERE NOT {_CURRENT}"
    replaced = (
        "EXISTS (SELECT 1 FROM analyses WHERE track_id = older.track_id "
        f"AND analyser = older.analyser AND {_CURRENT})"
    )
    listed = (
        "SELECT tracks.id FROM tracks JOIN files ON files.id = file_id WHERE presence != 'deleted'"
    )
    with library.writing() as db:
        waiting = f"SELECT 1 {older} AND NOT {replaced} AND track_id IN ({listed})"
        if not db.execute(waiting, known).fetchone():
            db.execute(f"DELETE {older} AND {replaced}", known)


def needs_analysis(library: Library, track_id: int, versions: Versions) -> bool:
    given = {"versions": json.dumps(versions), "id": track_id}
    query = f"SELECT 1 {_NEEDS_ANALYSIS} AND tracks.id = :id"
    return bool(library.db.execute(query, given).fetchone())


def ids_to_analyse(library: Library, versions: Versions) -> list[int]:
    """New tracks in order. Those with older results follow, scattered over the library."""
    order = "ORDER BY problem IS NOT NULL, iif(problem IS NULL, 0, tracks.id * 7919 % 1009), 1"
    query = f"SELECT tracks.id {_NEEDS_ANALYSIS} {order}"
    return [row[0] for row in library.db.execute(query, {"versions": json.dumps(versions)})]


def stored_versions(library: Library, analyser: str) -> list[str]:
    """The commonest first."""
    rows = library.rows(
        "SELECT version FROM analyses WHERE analyser = ? AND result IS NOT NULL "
        "GROUP BY version ORDER BY count(*) DESC",
        [analyser],
    )
    return [version for (version,) in rows]


def read_results(library: Library, analyser: str, version: str, ids: Ints, size: int) -> Floats:
    """The first `size` numbers for each of the sorted `ids`; zeros where there are none."""
    matrix = np.zeros((len(ids), size), np.float32)
    stored = library.rows(
        "SELECT track_id, result FROM analyses WHERE analyser = ? AND version = ? "
        "AND result IS NOT NULL AND track_id IN (SELECT value FROM json_each(?))",
        [analyser, version, json.dumps(ids.tolist())],
    )
    while batch := stored.fetchmany(5000):
        track_ids, blobs = zip(*batch, strict=True)
        values = np.frombuffer(b"".join(blobs), _STORED_AS).reshape(len(batch), -1)[:, :size]
        matrix[ids.searchsorted(track_ids), : values.shape[1]] = values
    return matrix


def read_mfs(library: Library, ids: Ints) -> Floats:
    return read_results(library, "mfs", ANALYSER_VERSIONS["mfs"], ids, MFS_SCALE.bands)

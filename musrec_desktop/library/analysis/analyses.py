"""Stored results of analysis, by track, analyser and version."""

import json
from collections.abc import Iterable, Mapping

import numpy as np

from musrec_desktop.arrays import Floats, Ints
from musrec_desktop.audio.config import ANALYSER_VERSIONS
from musrec_desktop.audio.mel_filters import MFS_SCALE
from musrec_desktop.library.database import IN_IDS, Library
from musrec_desktop.library.fields import MEASURE_COLUMNS
from musrec_desktop.library.scan.matching import HEAD_DIGEST_BYTES

Versions = Mapping[str, str]  # by analyser

_STORED_AS = "<f2"
_STORE_MEASURES = f"UPDATE tracks SET {' = ?, '.join(MEASURE_COLUMNS.values())} = ? WHERE id = ?"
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
    """Store a track's analysis. `results`, by analyser, are empty for silence or a bad file.

    `duration` is the file's measured length. It corrects the track's, but not the file's own.
    """
    if unknown := (measures.keys() - MEASURE_COLUMNS.keys()) | (results.keys() - versions.keys()):
        raise ValueError(f"No field of Track or analyser's version is named {sorted(unknown)}")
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
        db.execute(_STORE_MEASURES, [*map(measures.get, MEASURE_COLUMNS), track_id])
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
    """Note a failure that the next scan retries. A track with older results stays ready."""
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
    columns = ("problem", "duration", *MEASURE_COLUMNS.values())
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
    """Delete older versions' results, once every listed track has the current ones."""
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
    """The tracks to analyse: new ones in order, then outdated ones in a scattered order."""
    order = "ORDER BY problem IS NOT NULL, iif(problem IS NULL, 0, tracks.id * 7919 % 1009), 1"
    query = f"SELECT tracks.id {_NEEDS_ANALYSIS} {order}"
    return [row[0] for row in library.db.execute(query, {"versions": json.dumps(versions)})]


def stored_versions(library: Library, analyser: str) -> list[str]:
    """The analyser's versions that have stored results, the commonest first."""
    rows = library.rows(
        "SELECT version FROM analyses WHERE analyser = ? AND result IS NOT NULL "
        "GROUP BY version ORDER BY count(*) DESC",
        [analyser],
    )
    return [version for (version,) in rows]


def read_results(library: Library, analyser: str, version: str, ids: Ints, size: int) -> Floats:
    """A (tracks, size) matrix of results for the sorted `ids`; zeros where there are none."""
    matrix = np.zeros((len(ids), size), np.float32)
    stored = library.rows(
        "SELECT track_id, result FROM analyses WHERE analyser = ? AND version = ? "
        f"AND result IS NOT NULL AND track_id {IN_IDS}",
        [analyser, version, json.dumps(ids.tolist())],
    )
    while batch := stored.fetchmany(5000):
        track_ids, blobs = zip(*batch, strict=True)
        values = np.frombuffer(b"".join(blobs), _STORED_AS).reshape(len(batch), -1)[:, :size]
        matrix[ids.searchsorted(track_ids), : values.shape[1]] = values
    return matrix


def read_mfs(library: Library, ids: Ints) -> Floats:
    return read_results(library, "mfs", ANALYSER_VERSIONS["mfs"], ids, MFS_SCALE.bands)

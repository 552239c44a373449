"""SIGKILL at random moments, and check what is left: python -m lab.kills [--kills 1000]"""

import json
import multiprocessing
import os
import random
import shutil
import signal
import sqlite3
import sys
import time
from contextlib import closing, nullcontext, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import psutil

from musrec_desktop.audio.digest import identify
from musrec_desktop.cli.main import musrec
from musrec_desktop.core import genre_writing
from musrec_desktop.core.indexer import scan_and_analyse
from musrec_desktop.library.database import Library, backup_folder
from musrec_desktop.library.roots import add_root
from musrec_desktop.library.scan import scanning
from musrec_desktop.library.tracks import all_tracks
from musrec_desktop.metadata.writing import read_fields
from musrec_desktop.playlists.stored import all_playlists, create_playlist
from musrec_desktop.recommend.refit import current_model, refit
from musrec_desktop.runtime.workers import WorkerPool
from musrec_desktop.tags.merging import TagMerger
from tests.audio_files import write_collection

JOBS = ("scan", "import", "refit", "migration", "genres")
FORMAT_1 = Path(__file__).parent.parent / "tests/library/format-1.db"
_IMPORTED_ARTISTS, _OLD_TRACKS = 1500, 3000
_OWNERS_TABLES = ("tracks", "listens", "owner_tags", "playlist_tracks", "tag_sets")
if sys.platform == "win32":
    _processes, _KILLED = multiprocessing.get_context("spawn"), -signal.SIGTERM
else:  # a server with the modules loaded starts each process sooner
    _processes, _KILLED = multiprocessing.get_context("forkserver"), -signal.SIGKILL
    _processes.set_forkserver_preload(
        ["musrec_desktop.recommend.refit", "musrec_desktop.core.genre_writing", "tests.audio_files"]
    )


def copy_format_1(target: Path, music: Path, *, more_tracks: int = 0) -> Path:
    """The released library, as if its music were in `music`; added tracks have a listen each."""
    shutil.copy(FORMAT_1, target)
    in_json = json.dumps(str(music))[1:-1]
    with closing(sqlite3.connect(target)) as db, db:
        db.execute("UPDATE roots SET path = ?", [os.path.join(os.fsencode(music), b"")])
        db.execute("UPDATE settings SET json = replace(json, '/music', ?)", [in_json])
        rest = ", ".join(row[1] for row in db.execute("PRAGMA table_info(tracks)").fetchall()[3:])
        for number in range(more_tracks):
            copy = f"INSERT INTO tracks SELECT NULL, 1, ?, {rest} FROM tracks WHERE id = 1"
            track_id = db.execute(copy, [b"%d.mp3" % number]).lastrowid
            db.execute("INSERT INTO listens VALUES (?, 1, 1)", [track_id])
    return target


def run_job(job: str, folder: Path, begun) -> None:
    """In the process that gets killed. It sends word as the risky part begins."""
    path = folder / "library.db"
    library = Library.open(path)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    begun.send(None)
    if job == "scan":
        words = ["scan", str(folder / "music"), "--jobs", "1"]
        musrec(["--library", str(path), *words], standalone_mode=False)
    elif job == "import":
        words = ["import-tags", str(folder / "tags.csv")]
        musrec(["--library", str(path), *words], standalone_mode=False)
    elif job == "refit":
        for _ in range(5):
            refit(library, "best")
    elif job == "migration":
        Library.open(folder / "old.db")
    else:
        changes = [genre_writing.Change(track, "Polka", True) for track in all_tracks(library)]
        list(genre_writing.write(library, changes))


class Trial:
    """A scanned collection and a library of format 1, put back as they were before each kill."""

    def __init__(
        self, folder: Path, music: Path, pool: WorkerPool, old: Path | None = None
    ) -> None:
        self.folder, self._saved, self._pool = folder.resolve() / "now", folder / "saved", pool
        shutil.copytree(music, self.folder / "music")
        rows = [f"Artist {number},,tag {number},50\n" for number in range(_IMPORTED_ARTISTS)]
        (self.folder / "tags.csv").write_text("artist,title,tag,weight\n" + "".join(rows))
        self._old = old or copy_format_1(folder / "old.db", music, more_tracks=_OLD_TRACKS)
        self._old_counts = _counts(Library(self._old))
        library = Library.open(self.folder / "library.db")
        add_root(library, self.folder / "music")
        self._scan(library)
        self._playlist = create_playlist(library, "Confirmed", [1, 2, 3])
        self._before = {
            track.path: (identify(track.path), read_fields(track.path, ["genre"])["genre"])
            for track in all_tracks(library)
        }
        library.db.close()
        shutil.copytree(self.folder, self._saved)

    def run(self, job: str, kill_after: float | None = None) -> float | None:
        """Returns the seconds that the job took, or None if it was killed first."""
        self._reset(job)
        waiting, begun = _processes.Pipe(duplex=False)
        process = _processes.Process(target=run_job, args=[job, self.folder, begun])
        process.start()
        begun.close()
        waiting.recv()
        started, workers = time.monotonic(), []
        process.join(kill_after)
        if process.is_alive():
            with suppress(psutil.NoSuchProcess):
                workers = psutil.Process(process.pid).children(recursive=True)
            process.kill()
            process.join()
        while any(map(_is_alive, workers)):
            assert time.monotonic() < started + kill_after + 60, "a worker outlived its parent"
            time.sleep(0.02)
        assert process.exitcode in (0, _KILLED)
        return None if process.exitcode else time.monotonic() - started

    def check(self, job: str) -> None:
        if job == "migration":
            return self._check_migration()
        library = Library(self.folder / "library.db")
        assert library.value("PRAGMA integrity_check") == "ok"
        assert all_playlists(library) == [self._playlist]
        assert library.value("SELECT count(*) FROM tag_sets") in (0, _IMPORTED_ARTISTS)
        for path, (identity, genres) in self._before.items():
            assert identify(path) == identity
            assert read_fields(path, ["genre"])["genre"] in (genres, ["Polka"])
        self._scan(library)
        tracks = all_tracks(library)
        assert {track.path: track.status for track in tracks} == dict.fromkeys(
            self._before, "ready"
        )
        assert not any(
            tag.name == "polka" for track in tracks for tag in TagMerger(library).known(track)
        )
        assert current_model(library, "best").trait("analysed").sum() == len(tracks)
        return library.db.close()

    def _scan(self, library: Library) -> None:
        """An idle worker may have the library open, and Windows could then not delete it."""
        with WorkerPool() if sys.platform == "win32" else nullcontext(self._pool) as pool:
            list(scan_and_analyse(library, pool))

    def _check_migration(self) -> None:
        path = self.folder / "old.db"
        killed = Library(path)
        assert killed.db["files"].exists() != killed.db["sounds"].exists()  # all of it or none
        killed.db.close()
        library = Library.open(path)
        assert library.value("PRAGMA integrity_check") == "ok"
        assert not library.value("PRAGMA foreign_key_check")
        backup = Library(backup_folder(path) / "format-1.db")
        assert backup.db["sounds"].exists()
        assert _counts(library) == _counts(backup) == self._old_counts
        library.close()

    def _reset(self, job: str) -> None:
        shutil.rmtree(self.folder)
        shutil.copytree(self._saved, self.folder)
        if job == "migration":
            shutil.copy(self._old, self.folder / "old.db")
        if job == "scan":
            library = Library(self.folder / "library.db")
            library.rows("DELETE FROM files WHERE id > 3")
            library.db.close()


def _counts(library: Library) -> list[int]:
    with closing(library.db):
        return [library.db[table].count for table in _OWNERS_TABLES]


def _is_alive(process: psutil.Process) -> bool:
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@click.command()
@click.option("--kills", default=1000, show_default=True)
@click.option("--job", "jobs", type=click.Choice(JOBS), multiple=True, default=JOBS)
@click.option("--old", type=click.Path(path_type=Path), help="Another library of format 1.")
def main(kills: int, jobs: tuple[str, ...], old: Path | None) -> None:
    rng, scanning.SETTLING_SECONDS = random.Random(0), 0
    with TemporaryDirectory() as folder, WorkerPool() as pool:
        trial = Trial(Path(folder), write_collection(Path(folder, "music")), pool, old)
        for job in jobs:
            seconds, killed = min(trial.run(job) for _ in range(2)), 0
            while killed < kills / len(jobs):
                killed += trial.run(job, rng.uniform(0, seconds)) is None
                trial.check(job)
            print(f"{job}: {killed} kills within its {seconds:.2f} s, and every check passed")


if __name__ == "__main__":
    main()

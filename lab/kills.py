"""SIGKILL at random moments, and check what is left: python -m lab.kills [--kills 200]"""

import random
import shutil
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import psutil

from musrec_desktop.cli.main import musrec
from musrec_desktop.jobs.refit import current_fit, refit
from musrec_desktop.library import schema
from musrec_desktop.library.database import Library
from musrec_desktop.library.genre_files import read_genres
from musrec_desktop.library.known_tags import TagBook
from musrec_desktop.library.playlists import all_playlists, create_playlist
from musrec_desktop.library.tracks import all_tracks
from musrec_desktop.service import genre_writing
from musrec_desktop.sound.identity import identify
from tests.audio import write_collection

JOBS = ("scan", "import", "refit", "migration", "genres")
_IMPORTED_ARTISTS = 1500


def run_job(job: str, folder: Path) -> None:
    """In the process that gets killed. It prints a line as the risky part begins."""
    path = folder / "library.db"
    library = Library.open(path)
    print(flush=True)
    if job == "scan":
        musrec(
            ["--library", str(path), "scan", str(folder / "music"), "--jobs", "1"],
            standalone_mode=False,
        )
    elif job == "import":
        musrec(
            ["--library", str(path), "import-tags", str(folder / "tags.csv")], standalone_mode=False
        )
    elif job == "refit":
        for _ in range(5):
            refit(library, "best")
    elif job == "migration":
        schema.migrations(name="next")(lambda db: db.execute(f"CREATE TABLE next AS {_MANY_ROWS}"))
        Library.open(path)
    else:
        changes = [genre_writing.Change(track, "Polka", True) for track in all_tracks(library)]
        list(genre_writing.write(library, changes))


_MANY_ROWS = "WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 300000) SELECT i FROM n"


class Trial:
    """A scanned collection, put back as it was before each kill."""

    def __init__(self, folder: Path, music: Path) -> None:
        self.folder, self._saved = folder.resolve() / "now", folder / "saved"
        shutil.copytree(music, self.folder / "music")
        rows = [f"Artist {number},,tag {number},50\n" for number in range(_IMPORTED_ARTISTS)]
        (self.folder / "tags.csv").write_text("artist,title,tag,weight\n" + "".join(rows))
        self.run("scan")
        library = Library.open(self.folder / "library.db")
        self._playlist = create_playlist(library, "Confirmed", [1, 2, 3])
        self._before = {
            track.path: (identify(track.path), read_genres(track.path))
            for track in all_tracks(library)
        }
        library.db.close()
        shutil.copytree(self.folder, self._saved)

    def run(self, job: str, kill_after: float | None = None) -> float | None:
        """Returns the seconds that the job took, or None if it was killed first."""
        command = [
            sys.executable,
            "-c",
            f"from lab.kills import *; run_job({job!r}, Path({str(self.folder)!r}))",
        ]
        with psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
            process.stdout.readline()
            started = time.monotonic()
            try:
                assert process.wait(kill_after) == 0
                return time.monotonic() - started
            except psutil.TimeoutExpired:
                workers = process.children(recursive=True)
                process.kill()
        while any(map(_is_alive, workers)):
            assert time.monotonic() < started + kill_after + 60, "a worker outlived its parent"
            time.sleep(0.02)
        return None

    def reset(self, job: str) -> None:
        shutil.rmtree(self.folder)
        shutil.copytree(self._saved, self.folder)
        if job == "scan":
            library = Library(self.folder / "library.db")
            library.rows("DELETE FROM tracks WHERE id > 3")
            library.db.close()

    def check(self, job: str) -> None:
        library = Library(self.folder / "library.db")
        assert library.value("PRAGMA integrity_check") == "ok"
        assert all_playlists(library) == [self._playlist]
        assert library.value("SELECT count(*) FROM tag_sets") in (0, _IMPORTED_ARTISTS)
        assert library.db["next"].exists() == (
            library.value("SELECT count(*) FROM _sqlite_migrations") == 2
        )
        for path, (identity, genres) in self._before.items():
            assert identify(path) == identity
            assert read_genres(path) in (genres, ["Polka"])
        if job in ("scan", "genres"):
            self.run("scan")
        tracks = all_tracks(library)
        assert {track.path: track.status for track in tracks} == dict.fromkeys(
            self._before, "ready"
        )
        assert not any(
            tag.name == "polka" for track in tracks for tag in TagBook(library).known(track)
        )
        assert current_fit(library, "best").trait("heard").sum() == len(tracks)
        library.db.close()


def _is_alive(process: psutil.Process) -> bool:
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@click.command()
@click.option("--kills", default=200, show_default=True)
def main(kills: int) -> None:
    rng, killed = random.Random(0), Counter()
    with TemporaryDirectory() as folder:
        trial = Trial(Path(folder), write_collection(Path(folder, "music")))
        for job in JOBS:
            trial.reset(job)
            seconds = trial.run(job)
            while killed[job] < kills / len(JOBS):
                trial.reset(job)
                killed[job] += trial.run(job, rng.uniform(0, seconds)) is None
                trial.check(job)
            print(f"{job}: {killed[job]} kills within its {seconds:.2f} s, and every check passed")


if __name__ == "__main__":
    main()

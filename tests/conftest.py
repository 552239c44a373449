import os
import shutil
import tempfile

os.environ["QT_QPA_PLATFORM"] = "offscreen"
os.environ["DBUS_SESSION_BUS_ADDRESS"] = os.environ["PULSE_SERVER"] = "unix:path=/nonexistent"
os.environ["PIPEWIRE_REMOTE"] = "nonexistent"
os.environ["OPENBLAS_NUM_THREADS"] = "1"
_HOME = tempfile.TemporaryDirectory(prefix="musrec-tests-")
for _kind in ("CACHE", "CONFIG", "DATA", "STATE"):
    os.environ[f"XDG_{_kind}_HOME"] = os.path.join(_HOME.name, _kind.lower())

import pytest
from hypothesis import settings

from musrec_desktop.jobs.analysis import scan_and_analyse
from musrec_desktop.jobs.refit import refit
from musrec_desktop.jobs.workers import WorkerPool
from musrec_desktop.library.database import Library
from musrec_desktop.library.roots import add_root
from musrec_desktop.recommend.names import DEFAULT_METHOD
from tests.audio import write_collection

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def pool():
    with WorkerPool(2) as workers:
        yield workers


@pytest.fixture(scope="session")
def scan(pool):
    """Scan and analyse, and return the names of the activities that made progress."""

    def run(library, *folders):
        for folder in folders:
            add_root(library, folder)
        return [progress.activity for progress in scan_and_analyse(library, pool)]

    return run


@pytest.fixture(scope="session")
def music(tmp_path_factory):
    """Shared between tests, which must not change it."""
    return write_collection(tmp_path_factory.mktemp("music").resolve())


@pytest.fixture(scope="session")
def _analysed(tmp_path_factory, music, scan):
    library = Library.open(tmp_path_factory.mktemp("analysed") / "library.db")
    scan(library, music)
    refit(library, DEFAULT_METHOD)
    library.back_up(library.path.with_name("copy.db"))
    return library.path.with_name("copy.db")


@pytest.fixture
def library(tmp_path, _analysed):
    """A library of `music`, analysed."""
    return Library.open(shutil.copy(_analysed, tmp_path / "library.db"))


@pytest.fixture
def empty_library(tmp_path):
    return Library.open(tmp_path / "empty.db")

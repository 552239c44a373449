import os
import shutil
import sys
import tempfile
from types import SimpleNamespace

import platformdirs
import pytest
import trustme

from tests.isolation import isolated_environment

AUTHORITY = trustme.CA()
_HOME = tempfile.TemporaryDirectory(prefix="musrec-tests-", ignore_cleanup_errors=True)
os.environ.update(isolated_environment(_HOME.name, AUTHORITY))
os.environ.update(QT_QPA_PLATFORM="offscreen", OPENBLAS_NUM_THREADS="1")
if sys.platform == "win32":  # where Qt finds no fonts of its own accord when it is off the screen
    os.environ["QT_QPA_FONTDIR"] = os.path.join(os.environ["WINDIR"], "Fonts")
for _kind in ("cache", "config", "data", "log", "state"):
    if not getattr(platformdirs, f"user_{_kind}_path")("musrec").is_relative_to(_HOME.name):
        pytest.exit(f"The tests would change your own {_kind} folder")

from hypothesis import settings

from musrec_desktop.core.indexer import scan_and_analyse
from musrec_desktop.library.database import Library
from musrec_desktop.library.roots import add_root
from musrec_desktop.library.scan import scanning
from musrec_desktop.online import cover_art, credentials, lastfm, listenbrainz_api, rate_limit
from musrec_desktop.online.services import SERVICES
from musrec_desktop.recommend.method_names import DEFAULT_METHOD
from musrec_desktop.recommend.refit import refit
from musrec_desktop.runtime.workers import WorkerPool
from musrec_desktop.tags.sources import LISTENBRAINZ
from tests.audio_files import write_collection
from tests.sound_server import IS_INSTALLED, SoundServer
from tests.stand_in import StandIn
from tests.varied_library import make_varied_library

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
scanning.SETTLING_SECONDS = 0  # tests scan files that they have only just written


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
        return [
            progress.activity
            for progress in scan_and_analyse(library, pool)
            if (progress.activity, progress.done) != ("Analysing", 0)  # it only announces the rest
        ]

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


@pytest.fixture(scope="session")
def varied_library(tmp_path_factory):
    """Shared between tests, which must not change it."""
    return make_varied_library(tmp_path_factory.mktemp("varied") / "library.db")


@pytest.fixture
def empty_library(tmp_path):
    return Library.open(tmp_path / "empty.db")


@pytest.fixture
def service(monkeypatch):
    """A stand-in for every online service, asked without the usual waits."""
    credentials.save_credentials(LISTENBRAINZ, credentials.Credentials(contact="me@example.org"))
    with StandIn(AUTHORITY) as stand_in:
        for name in ("MUSREC_LASTFM_HOST", "MUSREC_LISTENBRAINZ_HOST", "MUSREC_COVER_ART_HOST"):
            monkeypatch.setenv(name, stand_in.netloc)
        monkeypatch.setattr(cover_art, "SECONDS_APART", 0)
        monkeypatch.setattr(lastfm, "SECONDS_APART", 0)
        monkeypatch.setattr(listenbrainz_api, "SECONDS_APART", 0)
        monkeypatch.setattr(rate_limit, "FIRST_BACK_OFF_SECONDS", 0.001)
        yield stand_in
    rate_limit.shared_client.cache_clear()
    for name in SERVICES:
        credentials.credentials_path(name).unlink(missing_ok=True)


@pytest.fixture
def no_contact(service):
    """The user has not yet given ListenBrainz a contact address."""
    credentials.credentials_path(LISTENBRAINZ).unlink()


@pytest.fixture
def mounts(monkeypatch):
    """The system's table of mounts, for a test to fill: a file system's type by folder."""
    table = {"/": "ext4"}

    def partitions(all):
        return [SimpleNamespace(mountpoint=str(at), fstype=table[at], opts="rw") for at in table]

    monkeypatch.setattr("psutil.disk_partitions", partitions)
    return table


@pytest.fixture
def sound_server(monkeypatch):
    """A private PulseAudio, which engines that start from now on play into."""
    if not IS_INSTALLED:
        pytest.skip("needs PulseAudio")
    with SoundServer() as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        yield server

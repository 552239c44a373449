import shutil

import numpy as np
import pytest
from PIL import Image

from musrec_desktop.library.database import Library
from musrec_desktop.server import logins
from tests.audio_files import sound, write_audio
from tests.cue_files import write_image, write_sheet
from tests.server.app import LOOPBACK, ServedApp

ODD_TITLE = "<b>\"Q\" & 'A'</b> ]]> é 音"


@pytest.fixture(autouse=True)
def _quick_refusals(monkeypatch):
    monkeypatch.setattr(logins, "FIRST_DELAY_SECONDS", 1e-100)


@pytest.fixture
def serve():
    apps = []

    def start(library, options=LOOPBACK):
        apps.append(ServedApp(library, options))
        return apps[-1]

    yield start
    for app in apps:
        app.close()


@pytest.fixture
def app(serve, library):
    """For a test that changes the library."""
    return serve(library)


@pytest.fixture(scope="package")
def reader(tmp_path_factory, _analysed, scan):
    """An app on `music` and some odd files. It is shared between tests, which only read."""
    folder = tmp_path_factory.mktemp("odd").resolve()
    write_sheet(write_image(folder / "tide/image.flac"))
    names = {"album": "Odds", "albumartist": "Various Artists"}
    write_audio(folder / "odds/a.wma", sound("beat", 7), title="Old", artist="Owls", **names)
    write_audio(
        folder / "odds/b.mp3", sound("calm", 7), title=ODD_TITLE, artist="Zed feat. Owls", **names
    )
    write_audio(folder / "loose.flac", np.tile(sound("harsh", 7), 15), title="Long", artist="Zed")
    (folder / "odds/b.lrc").write_text("[00:01.50]One & two\n[00:03.00]Three")
    Image.new("RGB", (600, 400), "red").save(folder / "odds/cover.png")
    library = Library.open(shutil.copy(_analysed, tmp_path_factory.mktemp("data") / "library.db"))
    scan(library, folder)
    app = ServedApp(library)
    app.folder = folder
    yield app
    app.close()

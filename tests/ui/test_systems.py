"""The window among other programs on Windows and macOS, as far as each can be tried."""

import json
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from PySide6.QtGui import QAction

from musrec_desktop.library.backups import back_up_if_due
from musrec_desktop.ui.desktop.media_controls import WindowControls
from tests.systems import IS_WINE, windows_only
from tests.ui.conftest import PATIENCE_MS

FINDER = """
from PySide6.QtGui import QFileOpenEvent
from musrec_desktop.ui.launch import start_application
application = start_application()
application.paths_opened.connect(lambda paths: print(*paths) or application.quit())
for name in ("a.mp3", "b.mp3"):
    application.sendEvent(application, QFileOpenEvent(name))
application.exec()
"""
# Once the window is open, it does what accepting the offer of a backup does.
RESTORING = """
import sys
from pathlib import Path
from types import SimpleNamespace
from musrec_desktop.ui import launch
launch._join_desktop = lambda window: window.errors._close_to_restore()
launch.launch(Path(sys.argv[1]), [])
"""


def run_python(*words, **options):
    return subprocess.run([sys.executable, *words], timeout=PATIENCE_MS / 1000, **options)


def test_files_from_finder_are_opened_together():
    assert run_python("-c", FINDER, capture_output=True).stdout.split() == [b"a.mp3", b"b.mp3"]


def test_no_screen_gets_one_clear_line(tmp_path):
    (tmp_path / "screens.json").write_text(json.dumps({"screens": []}))
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen:configfile=screens.json"}
    environment["PYTHONPATH"] = os.fspath(Path(__file__).parents[2])
    ended = run_python("-m", "musrec_desktop", env=environment, cwd=tmp_path, capture_output=True)
    assert (ended.returncode, b"There is no display" in ended.stderr) == (1, True)


def test_an_open_library_is_restored_by_a_new_window(qtbot, library):
    def new_windows():
        ours = {str(library.path), "--restore"}
        processes = psutil.process_iter(["cmdline"])
        return [one for one in processes if ours <= set(one.info["cmdline"] or ())]

    back_up_if_due(library)
    library.close()
    try:
        run_python("-c", RESTORING, library.path, check=True)
        folder = library.path.parent
        qtbot.waitUntil(lambda: any(folder.glob("*.set-aside-*")), timeout=PATIENCE_MS)
        qtbot.waitUntil(library.path.with_name("library.db-wal").exists, timeout=PATIENCE_MS)
    finally:
        for window in new_windows():
            window.kill()


def test_no_shortcut_is_one_of_macos_own(open_window, library, monkeypatch):
    monkeypatch.setattr(
        "musrec_desktop.ui.widgets.controls.sys", SimpleNamespace(platform="darwin")
    )
    actions = open_window(library).window.findChildren(QAction)
    keys = [key.toString() for action in actions for key in action.shortcuts()]
    assert not {"Ctrl+H", "Ctrl+M", "Ctrl+Space", "Ctrl+Tab", "Ctrl+`"} & set(keys)
    assert keys.count("Meta+H") == keys.count("Meta+M") == 1
    assert [key for key in keys if key.startswith("Ctrl") and keys.count(key) > 1] == []


@pytest.fixture
def native_window():
    """The handle of a real window, which Qt does not make when it is off the screen."""
    import ctypes

    user32 = ctypes.WinDLL("user32")
    handle = user32.CreateWindowExW(0, "STATIC", "musrec", 0, 0, 0, 0, 0, None, None, None, None)
    yield handle
    user32.DestroyWindow(handle)


@windows_only
def test_windows_panel_shows_the_track_and_its_buttons_work(user, native_window):
    from winrt.windows.media import MediaPlaybackStatus, SystemMediaTransportControlsButton

    from musrec_desktop.ui.desktop.windows_controls import WindowsControls

    window = WindowControls(None, None, None, None, lambda: native_window)
    panel = WindowsControls(user.store, user.player, window)
    panel.start()
    user.play("calm song 0")
    names = panel.controls.display_updater.music_properties
    assert panel.controls.playback_status == MediaPlaybackStatus.PLAYING
    panel.press(SystemMediaTransportControlsButton.PAUSE)
    user.wait(lambda: panel.controls.playback_status == MediaPlaybackStatus.PAUSED)
    panel.press(SystemMediaTransportControlsButton.NEXT)
    user.wait(lambda: user.player.track.title == "calm song 1")
    if not IS_WINE:  # which forgets the names
        assert (names.title, names.artist) == ("calm song 1", "Calm A")

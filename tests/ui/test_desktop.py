"""The real command, as its own process, on a private session bus."""

import os
import shutil
import signal
import subprocess
import sys
import threading
from itertools import islice

import psutil
import pytest
from PySide6.QtCore import QUrl
from PySide6.QtGui import QImage

from musrec_desktop.library.database import Library, backups
from tests.audio_files import sound, write_audio
from tests.factories import by_title
from tests.ui.conftest import PATIENCE_MS

pytestmark = pytest.mark.skipif(
    not (shutil.which("playerctl") and shutil.which("dbus-daemon")),
    reason="needs playerctl and D-Bus",
)


@pytest.fixture
def desktop(tmp_path):
    command = ["dbus-daemon", "--session", "--print-address", f"--address=unix:path={tmp_path}/bus"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as bus:
        yield os.environ | {"DBUS_SESSION_BUS_ADDRESS": bus.stdout.readline().strip()}
        bus.kill()


def test_media_keys_a_second_launch_and_quitting(qtbot, desktop, library, tmp_path):
    def playerctl(*words):
        return subprocess.run(
            ["playerctl", "-p", "musrec", *words], env=desktop, capture_output=True, text=True
        ).stdout.strip()

    def expect(answer, *words):
        qtbot.waitUntil(lambda: playerctl(*words) == answer, timeout=PATIENCE_MS)

    song = write_audio(
        tmp_path / os.fsdecode(b"H\xe9mophiles.flac"),
        sound("calm", seconds=60),
        title="Odd",
        artist="Band",
    )
    cover = QImage(600, 600, QImage.Format_RGB32)
    cover.fill(0xFF0000)
    cover.save(str(tmp_path / "cover.png"))
    musrec = [sys.executable, "-m", "musrec_desktop", "--library", library.path]
    window = psutil.Popen(musrec, env=desktop)
    try:
        expect("Stopped", "status")
        subprocess.run([*musrec, song], env=desktop, check=True, timeout=PATIENCE_MS / 1000)
        expect(
            f"Band Odd 60000000 {song.as_uri()}",
            "metadata",
            "-f",
            "{{artist}} {{title}} {{mpris:length}} {{xesam:url}}",
        )
        playerctl("play-pause")
        expect("Paused", "status")
        playerctl("position", "30")
        expect("30.000000", "position")
        playerctl("position", "61")
        playerctl("loop", "Playlist")
        expect("Playlist", "loop")
        assert playerctl("position") == "30.000000"
        playerctl("next")
        expect("0.000000", "position")
        assert playerctl("status") == "Paused"
        qtbot.waitUntil(lambda: bool(playerctl("metadata", "mpris:artUrl")), timeout=PATIENCE_MS)
        art = QImage(QUrl(playerctl("metadata", "mpris:artUrl")).toLocalFile())
        assert art.width() == 512 and art.pixelColor(0, 0).red() > 250
        playerctl("loop", "Track")
        expect("Track", "loop")
        watch = ["dbus-monitor", "member=Seeked"]
        with subprocess.Popen(watch, env=desktop, stdout=subprocess.PIPE, text=True) as monitor:
            giving_up = threading.Timer(PATIENCE_MS / 1000, monitor.kill)
            giving_up.start()
            try:
                monitor.stdout.readline()  # it is listening
                playerctl("position", "59.9")
                playerctl("play")
                seeks = (line.split()[1] for line in monitor.stdout if "int64" in line)
                assert list(islice(seeks, 2)) == ["59900000", "0"]
            finally:
                giving_up.cancel()
                monitor.kill()
        assert (
            "Odd"
            in subprocess.run([*musrec, "list"], capture_output=True, text=True, check=True).stdout
        )
        workers = [
            one
            for one in psutil.process_iter(["ppid", "cmdline"])  # which allows for one that ends
            if one.info["ppid"] == window.pid and "spawn_main" in str(one.info["cmdline"])
        ]
        quit_call = [
            "--dest=org.mpris.MediaPlayer2.musrec",
            "/org/mpris/MediaPlayer2",
            "org.mpris.MediaPlayer2.Quit",
        ]
        subprocess.run(["dbus-send", "--type=method_call", *quit_call], env=desktop, check=True)
        assert window.wait(PATIENCE_MS / 1000) == 0
        assert workers and not any(worker.is_running() for worker in workers)
        assert "Odd" in by_title(Library.open(backups(library.path)[0]))
    finally:
        if window.is_running():
            window.kill()


@pytest.mark.parametrize("ending", ["SIGTERM", "SIGHUP"])
def test_logging_out_keeps_the_position(qtbot, desktop, library, tmp_path, ending):
    def playerctl(*words):
        command = ["playerctl", "-p", "musrec", *words]
        return subprocess.run(command, env=desktop, capture_output=True, text=True).stdout.strip()

    song = write_audio(tmp_path / "a.flac", sound("calm", seconds=20))
    musrec = [sys.executable, "-m", "musrec_desktop", "--library", library.path, song]
    with subprocess.Popen(musrec, env=desktop, start_new_session=True) as window:
        try:
            qtbot.waitUntil(lambda: playerctl("status") == "Playing", timeout=PATIENCE_MS)
            playerctl("pause")
            playerctl("position", "12")
            qtbot.waitUntil(lambda: playerctl("position") == "12.000000", timeout=PATIENCE_MS)
            os.killpg(window.pid, signal.Signals[ending])  # its workers get the signal too
            assert window.wait(PATIENCE_MS / 1000) == 0
        finally:
            window.kill()
    assert library.setting("player")["milliseconds"] == 12_000
    assert library.setting("window")


def test_the_window_starts_without_the_libraries_that_load_slowly():
    program = "import sys, musrec_desktop.ui.launch; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "PySide6.QtWidgets" in loaded
    assert not {
        "scipy.sparse",
        "qtpy",
        "librosa",
        "av",
        "miniaudio",
        "httpx2",
        "mutagen",
        "aiohttp",
    } & set(loaded)

"""The mini player, the tray icon and notifications."""

import asyncio
import shutil
import subprocess
import sys
import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QSystemTrayIcon

from tests.audio_files import sound, write_audio
from tests.factories import by_title


def test_the_mini_player_takes_the_window_s_place_and_controls_the_player(user):
    user.player.enqueue(user.page.ids)
    user.press("Ctrl+Shift+P")
    mini = user.window.mini_player
    user.wait(mini.isActiveWindow)
    assert user.window.isHidden() and mini.windowFlags() & Qt.WindowStaysOnTopHint
    user.qtbot.keySequence(mini, "Ctrl+Right")
    assert mini.title.text() == user.titles()[1]
    user.qtbot.keySequence(mini, "Space")
    assert user.player.wants_to_play
    user.qtbot.mouseClick(mini.play, Qt.LeftButton)
    assert not user.player.wants_to_play
    user.store.message.emit("Paused: there is no audio output")
    assert mini.artist.text() == "Paused: there is no audio output"
    user.qtbot.keySequence(mini, "Esc")
    assert user.window.isVisible() and mini.isHidden()


def test_the_tray_icon_has_the_controls_and_can_be_turned_off(user):
    tray = user.window.tray
    user.player.enqueue(user.page.ids)
    user.choose("Next", tray.contextMenu())
    assert user.titles()[1] in tray.toolTip() and tray.isVisible()
    tray.activated.emit(QSystemTrayIcon.MiddleClick)
    assert user.player.wants_to_play
    user.choose("Mini player", tray.contextMenu())
    tray.activated.emit(QSystemTrayIcon.Trigger)
    assert user.window.isVisible() and user.window.mini_player.isHidden()

    user.choose("Settings…")
    user.dialog().tray_icon.click()
    assert not tray.isVisible()
    user.dialog().reject()
    user.choose("Mini player")
    with user.qtbot.waitSignal(user.window.closed):
        user.choose("Quit", tray.contextMenu())
    assert user.window.isHidden() and user.window.mini_player.isHidden()


def test_the_smallest_window_shows_the_title_and_esc_leaves_now_playing(user):
    user.player.enqueue(user.page.ids)
    title = user.window.player_bar.title
    user.window.resize(1, 1)
    QApplication.processEvents()
    assert user.window.width() <= 640
    assert title.width() > title.fontMetrics().horizontalAdvance("Love Will Tear Us Apart")

    route = lambda: user.window.context.navigator.route.page  # noqa: E731
    for keys in (["Ctrl+P"], ["Ctrl+P", "Ctrl+F"]):
        for key in keys:
            user.press(key)
        assert route() == "now_playing"
        user.press("Esc")
        assert route() == "tracks"


@pytest.fixture
def notifications(tmp_path, monkeypatch):
    """The calls that a notification service gets, on a private session bus."""
    if sys.platform != "linux" or not shutil.which("dbus-daemon"):
        pytest.skip("needs D-Bus")
    from dbus_fast import Message
    from dbus_fast.aio import MessageBus

    calls, loop = [], asyncio.new_event_loop()

    def answer(call):
        if call.member == "GetCapabilities":
            return Message.new_method_return(call, "as", [["body", "body-markup"]])
        if (call.member, call.signature) == ("Notify", "susssasa{sv}i"):
            calls.append(call.body)
            return Message.new_method_return(call, "u", [7])
        return None

    async def serve():
        bus = await MessageBus().connect()
        bus.add_message_handler(answer)
        await bus.request_name("org.freedesktop.Notifications")

    command = ["dbus-daemon", "--session", "--print-address", f"--address=unix:path={tmp_path}/bus"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as daemon:
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", daemon.stdout.readline().strip())
        loop.run_until_complete(serve())
        threading.Thread(target=loop.run_forever, daemon=True).start()
        yield calls
        loop.call_soon_threadsafe(loop.stop)
        daemon.kill()


def test_tracks_are_announced_only_on_request_and_in_the_background(
    notifications, open_window, library, scan, tmp_path
):
    song = write_audio(tmp_path / "new/a.flac", sound("calm"), title="Odd", artist="<b>A & B")
    (picture := QImage(16, 16, QImage.Format_RGB32)).fill(0xFF0000)
    picture.save(str(song.with_name("cover.png")))
    scan(library, song)
    user, tracks = open_window(library), by_title(library)

    def play(title):
        user.player.play_tracks([tracks[title].id])
        user.wait(lambda: user.playing() == title)

    user.window.hide()
    play("beat song 0")
    user.window.bring_forward()
    user.choose("Settings…")
    user.dialog().notifications.click()
    user.wait(lambda: QApplication.focusWindow() and QApplication.focusWindow().isVisible())
    play("beat song 1")
    user.dialog().reject()
    user.window.hide()
    play("Odd")
    user.wait(lambda: notifications)
    play("calm song 0")
    user.wait(lambda: len(notifications) == 2)
    assert [(call[1], *call[3:5]) for call in notifications] == [
        (0, "Odd", "&lt;b&gt;A &amp; B"),
        (7, "calm song 0", "Calm A · Calm A album"),
    ]
    assert notifications[0][6]["image-data"].value[-1][:4] == b"\xff\0\0\xff"

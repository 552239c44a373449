"""What the window's controls do to the sound, as a private PulseAudio hears it."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

from musrec_desktop.core.settings import Setting
from musrec_desktop.ui.dialogs.playback_settings import PlaybackSettings
from tests.audio_files import RATE, retag
from tests.factories import by_title
from tests.playback.signals import write_exactly

FULL_SCALE, SECONDS = 2**15, 60


def numbered(track, seconds):
    """The left channel names the track by its level, and the right one tells the time."""
    frames = np.arange(round(seconds * RATE))
    return np.stack([np.full(len(frames), track / 8), frames // 100 / FULL_SCALE], axis=1)


@pytest.fixture
def listener(sound_server, open_window, empty_library, scan, tmp_path):
    """The window at full volume, with no levelling, on an album of three."""
    (folder := tmp_path / "album").mkdir()
    for number, seconds in enumerate([0.7013, SECONDS, SECONDS], 1):
        write_exactly(path := folder / f"{number}.flac", numbered(number, seconds))
        retag(path, title=str(number), album="Album", track=number, rg_album_gain=-6.0206)
    scan(empty_library, folder)
    empty_library.set_setting(Setting.REPLAYGAIN, False)
    user = open_window(empty_library).settle()
    user.player.set_volume(1)
    user.ids = [by_title(empty_library)[title].id for title in "123"]
    return user


def hears(user, recording, level, between=(0, SECONDS)):
    """Wait for a steady level on the left, while the right shows a time between these."""

    def is_heard():
        left, right = recording.blocks[-1][1].T
        seconds = right[-1] * FULL_SCALE * 100 / RATE
        return np.allclose(left, level, atol=1e-4) and between[0] <= seconds <= between[1]

    user.wait(is_heard)


def test_the_controls_reach_the_output(listener, sound_server):
    user, bar = listener, listener.window.player_bar
    with sound_server.record() as recording:
        user.player.play_tracks(user.ids)
        hears(user, recording, 2 / 8, (0.2, SECONDS))
        # A machine that is too busy may leave a hole, but none that falls on the very join.
        heard = recording.samples
        join = np.flatnonzero(heard[:, 0] == 2 / 8)[0]
        expected = np.concatenate([numbered(1, 0.7013)[-50:], numbered(2, 1)[:50]])
        np.testing.assert_array_equal(heard[join - 50 : join + 50], expected)
        user.wait(lambda: user.playing() == "2" and bar.position.levels)

        middle = QPoint(bar.position.width() // 2, 9)
        user.qtbot.mouseClick(bar.position, Qt.LeftButton, pos=middle)
        assert bar.position.hovered_time in ("0:29", "0:30")
        assert user.player.audio.milliseconds == pytest.approx(30_000, abs=300)
        hears(user, recording, 2 / 8, (29.5, 40))
        user.press("Ctrl+Left")
        hears(user, recording, 2 / 8, (0, 10))
        user.press("Ctrl+Right")
        hears(user, recording, 3 / 8)
        user.player.seek(0)
        user.player.previous()
        hears(user, recording, 2 / 8)

        bar.volume.setValue(50)
        hears(user, recording, 2 / 8 / 8)
        user.choose("Mute")
        hears(user, recording, 0)
        user.choose("Mute")
        user.store.settings.set(Setting.REPLAYGAIN, True)
        hears(user, recording, 2 / 8 / 8 / 2)


def test_playing_survives_the_sound_server_and_the_engine(listener, sound_server):
    user, audio, bar = listener, listener.player.audio, listener.window.player_bar
    user.player.play_tracks(user.ids[1:])
    user.player.seek(20_000)
    user.wait(lambda: audio.milliseconds > 20_300)
    sound_server.kill()
    user.wait(bar.no_output.isVisible)
    lost_at = audio.milliseconds / 1000
    sound_server.start()
    with sound_server.record() as recording:
        hears(user, recording, 2 / 8, (lost_at, lost_at + 10))
        user.wait(lambda: not bar.no_output.isVisible())
        (first := audio.engine.process).kill()
        user.wait(lambda: audio.engine.process not in (first, None))
        resumed_at = audio.milliseconds / 1000
        hears(user, recording, 2 / 8, (resumed_at + 0.5, resumed_at + 10))
    assert resumed_at >= lost_at and not user.messages

    user.press("Space")
    sound_server.kill()
    user.wait(bar.no_output.isVisible)
    user.press("Space")
    user.wait(lambda: not user.player.wants_to_play)
    assert user.messages == ["Paused: there is no audio output"]
    user.player.next()
    assert user.player.track.title == "3"


def test_settings_chooses_the_device_and_losing_it_pauses(listener, sound_server):
    user, unplug = listener, sound_server.plug_in("DAC")
    user.choose("Settings…")
    choice = user.dialog().findChild(PlaybackSettings).device
    user.wait(lambda: choice.findText("DAC") > 0)
    user.qtbot.keyClicks(choice, "DAC")
    user.player.play_tracks(user.ids[1:])
    with sound_server.record("DAC") as recording:
        hears(user, recording, 2 / 8)
    unplug()
    user.wait(lambda: not user.player.wants_to_play)
    assert user.messages == ["Paused: the audio output was disconnected"]
    user.wait(lambda: choice.currentText() == "DAC (not connected)")


def test_the_equaliser_reaches_the_output_and_is_remembered(listener, sound_server, tmp_path):
    user = listener
    (path := tmp_path / "Acme GraphicEQ.txt").write_text("GraphicEQ: 20 -6.02; 20000 -6.02")
    (wrong := tmp_path / "notes.txt").write_text("Nothing about filters")
    with sound_server.record() as recording:
        user.player.play_tracks(user.ids[1:])
        hears(user, recording, 2 / 8)
        user.press("Ctrl+Shift+E")
        dialog = user.dialog()
        dialog.plot.sliders[0].setValue(-12)
        dialog.plot.sliders[1].setValue(-12)
        assert dialog.switch.isChecked() and dialog.presets.currentIndex() == -1
        user.wait(lambda: np.allclose(recording.blocks[-1][1][:, 0], 2 / 8 / 3.98, rtol=0.02))

        dialog.presets.textActivated.emit("Flat")
        dialog.open_file.click()
        user.pick_path(wrong)
        user.wait(lambda: "notes.txt has no filters" in dialog.problem.text())
        dialog.open_file.click()
        user.pick_path(path)
        hears(user, recording, 1 / 8)
        assert dialog.headphones.text() == "Acme" and dialog.problem.isHidden()

        dialog.switch.click()
        user.wait(lambda: (recording.blocks[-1][1][:, 0] == 2 / 8).all())
    stored = lambda: user.store.library.setting(Setting.EQUALISER, {})  # noqa: E731
    user.wait(lambda: (stored().get("is_on"), stored().get("headphones")) == (False, "Acme"))

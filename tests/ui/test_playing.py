import shutil

from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from musrec_desktop.core import sleep_timer
from musrec_desktop.core.settings import Setting
from musrec_desktop.history.listening import recent_listens
from musrec_desktop.library.fields import Opinion
from musrec_desktop.playback.queue import PlayQueue
from musrec_desktop.ui.state.dragging import drag_data
from tests.audio_files import sound, write_audio
from tests.factories import by_title
from tests.systems import IS_WINDOWS, LATIN_1_E


def queued(user):
    return [track.title for track in user.store.snapshot.catalogue.select(user.player.queue.ids)]


def test_plays_skips_loves_and_bans_are_kept(user, library):
    user.play("beat song 0")
    user.press("Ctrl+Right")
    user.wait(lambda: user.playing() == "beat song 1" and user.player.track.plays)
    user.wait(lambda: user.playing() == "beat song 2")
    user.press("Ctrl+L")
    user.press("Ctrl+B")
    user.wait(lambda: user.playing() == "beat song 3")
    assert [(listen.track_id, listen.played) for listen in recent_listens(library, 9)][-2:] == [
        (2, True),
        (1, False),
    ]
    user.press("Ctrl+Z")
    user.wait(lambda: by_title(library)["beat song 2"].opinion == Opinion.LOVED)
    user.go("loved")
    user.wait(lambda: user.titles() == ["beat song 2"])
    assert not user.window.player_bar.no_output.isVisible()


def test_space_presses_a_focused_button_and_otherwise_pauses(user):
    user.player.queue.repeat = "one"
    user.play("calm song 0")
    user.press("Space")
    assert not user.player.wants_to_play
    user.page.play_button.setFocus()
    user.press("Space")
    user.wait(lambda: user.playing() == "beat song 0")


def test_the_queue_can_be_added_to_reordered_and_trimmed(user):
    for title, command in [
        ("calm song 0", "Add to queue"),
        ("calm song 1", "Add to queue"),
        ("calm song 2", "Play next"),
    ]:
        user.select(title)
        user.choose(command)
    assert queued(user) == ["calm song 0", "calm song 2", "calm song 1"]
    user.press("Ctrl+U")
    user.click_row(user.window.queue.tiles, 2)
    user.press("Alt+Up")
    assert queued(user) == ["calm song 0", "calm song 1", "calm song 2"]
    user.press("Del")
    assert queued(user) == ["calm song 0", "calm song 2"]


def test_missing_and_broken_files_are_skipped_quietly(open_window, library, scan, tmp_path):
    odd_name = f"na{LATIN_1_E}ve #{'' if IS_WINDOWS else '?'}%"
    for name in ("gone", "junk", odd_name):
        write_audio(tmp_path / "new" / f"{name}.mp3", sound("calm"))
    scan(library, tmp_path / "new")
    user = open_window(library).settle()
    user.indexing.set_paused(True)
    (tmp_path / "new/gone.mp3").unlink()
    (tmp_path / "new/junk.mp3").write_text("junk")
    user.player.play_tracks([19, 20, 21])
    user.wait(lambda: user.playing() == odd_name.replace("\udce9", "\ufffd"))
    assert user.messages[0] == "Skipped “gone”: its file is missing"
    assert user.messages[1].startswith("Skipped “junk”")


def test_playlists_are_made_changed_deleted_and_brought_back(user, tmp_path):
    user.select("calm song 0", "calm song 1", "harsh song 0")
    user.window.all_actions.selection.playlist_menu.aboutToShow.emit()
    user.choose("New playlist…", user.window.all_actions.selection.playlist_menu)
    user.answer("Evening")
    user.wait(lambda: user.store.snapshot.playlists)
    user.go("playlist", "", (user.store.snapshot.playlists[0].id,))
    user.select("harsh song 0")
    user.table.reordered.emit([2], 0)
    user.wait(lambda: user.titles() == ["harsh song 0", "calm song 0", "calm song 1"])
    user.select("calm song 0")
    user.press("Del")
    user.wait(lambda: len(user.titles()) == 2)
    user.choose_for_page("Rename…")
    user.answer("Night")
    user.wait(lambda: user.page.title.text() == "Night")
    user.choose_for_page("Export as M3U…")
    user.pick_path(tmp_path / "Exported.m3u8")
    user.wait(lambda: "Exported 2 tracks" in user.messages)
    user.choose_for_page("Delete playlist")
    user.arrive("playlists")
    user.wait(lambda: user.titles() and "Night" not in user.titles())
    user.press("Ctrl+Z")
    user.wait(lambda: "Night" in user.titles())
    user.window.all_actions.files.open_paths([tmp_path / "Exported.m3u8"])
    user.arrive("playlist")
    assert user.titles() == ["harsh song 0", "calm song 1"]


def test_a_dropped_file_plays_and_tracks_drag_out_as_files(user, music, tmp_path):
    path = write_audio(
        tmp_path / "downloads" / f"H{LATIN_1_E}mophiles.flac", sound("beat"), title="dropped"
    )
    shutil.copy(path, path.with_name("beside it.flac"))
    data = QMimeData()
    data.setUrls([QUrl.fromEncoded(path.as_uri().encode())])
    QApplication.sendEvent(
        user.window,
        QDragEnterEvent(QPoint(9, 9), Qt.CopyAction, data, Qt.LeftButton, Qt.NoModifier),
    )
    QApplication.sendEvent(
        user.window, QDropEvent(QPointF(9, 9), Qt.CopyAction, data, Qt.LeftButton, Qt.NoModifier)
    )
    user.wait(lambda: user.playing() == "dropped" and len(user.titles()) == 19)
    user.select("dropped")
    dragged = drag_data(user.store.snapshot.catalogue, user.table.selected_ids())
    assert bytes(dragged.data("text/uri-list")).decode().strip() == path.as_uri()


def test_stopping_after_a_track_and_the_sleep_timer(user, monkeypatch):
    user.play("calm song 0")
    user.press("Ctrl+.")
    user.player.seek(3_900)
    user.wait(lambda: not user.player.wants_to_play)
    assert (user.player.track.title, user.player.audio.milliseconds) == ("calm song 1", 0)
    assert not user.player.stops_after_track

    user.player.change_queue(lambda queue: setattr(queue, "repeat", "one"))
    user.press("Space")
    menu, timer = user.window.all_actions.playback.sleep_timer, user.window.context.sleep_timer
    user.choose("30 minutes", menu)
    menu.aboutToShow.emit()
    assert [one.text() for one in menu.actions() if one.isChecked()] == ["30 minutes (30 left)"]
    monkeypatch.setattr(sleep_timer, "FADE_SECONDS", 0.1)
    timer.set_minutes(0.001)
    user.wait(lambda: not user.player.wants_to_play)
    assert (timer.minutes, user.player.volume, user.player.audio.is_loaded) == (0, 0.9, True)


def test_replacing_or_clearing_the_queue_can_be_undone(user):
    user.player.play_tracks([3, 2, 1], 1)
    user.press("Space")
    user.player.seek(2_000)
    user.player.play_tracks([7, 8])
    user.press("Space")
    user.press("Ctrl+Z")
    user.wait(lambda: user.player.queue.ids == [3, 2, 1])
    assert (user.player.track.id, user.player.audio.milliseconds) == (2, 2_000)
    user.choose("Clear the queue")
    assert user.player.queue.ids == [2]
    user.press("Ctrl+Z")
    user.wait(lambda: user.player.queue.ids == [3, 2, 1])
    user.press("Ctrl+Shift+Z")
    user.wait(lambda: user.player.queue.ids == [2])


def test_a_crossfade_starts_the_next_track_early_but_not_in_an_album(user, library):
    user.store.settings.set(Setting.CROSSFADE, 2)
    ids = [by_title(library)[f"harsh song {number}"].id for number in (0, 1, 2)]
    reached = dict.fromkeys(ids, 0)
    user.player.audio.position_changed.connect(
        lambda at: reached.update({user.player.track.id: at})
    )
    user.player.play_tracks(ids)
    user.player.seek(3_000)
    user.wait(lambda: user.player.queue.position == 2)
    assert reached[ids[0]] > 3_000 and reached[ids[1]] < 2_200


def test_a_track_that_ends_the_engine_twice_is_skipped(user):
    user.player.play_tracks([1, 2])
    engine, killed = user.player.audio.engine, [None]
    for _ in range(2):
        at = user.player.audio.milliseconds
        user.wait(
            lambda at=at: engine.process not in killed and user.player.audio.milliseconds > at
        )
        killed.append(engine.process)
        engine.process.kill()
        user.wait(lambda: engine.process is not killed[-1])
    user.wait(lambda: user.messages and user.playing())
    assert user.messages == ["Skipped “beat song 0”: it crashed the decoder"]


def test_the_saved_queue_plays_a_converted_track(open_window, empty_library, scan, tmp_path):
    old = write_audio(tmp_path / "music/a.mp3", sound("calm"), title="Dawn", artist="Owls")
    scan(empty_library, old.parent)
    empty_library.set_setting("queue", PlayQueue([1]).saved())
    old.unlink()
    write_audio(old.with_suffix(".flac"), sound("calm"), title="Dawn", artist="Owls")
    scan(empty_library)
    user = open_window(empty_library)
    user.wait(lambda: queued(user) == ["Dawn"])
    user.player.set_playing(True)
    user.wait(lambda: user.playing() == "Dawn")

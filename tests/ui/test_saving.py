"""A failed write is always told, and a successful one is never undone."""

import subprocess
import sys

from PySide6.QtCore import Qt

from musrec_desktop.library.fields import Opinion
from musrec_desktop.playlists.stored import all_playlists, create_playlist
from musrec_desktop.ui.routes import Page
from tests.audio_files import sound, write_audio
from tests.factories import by_title
from tests.ui.test_browsing import png


def fill_disk(library):
    """SQLite's own limit on pages, and triggers that make every write need more of them."""
    library.rows("CREATE TABLE IF NOT EXISTS ballast (data)")
    for table, event in [("tracks", "UPDATE"), ("playlists", "INSERT"), ("owner_tags", "INSERT")]:
        library.rows(
            f"CREATE TEMP TRIGGER full_{table} BEFORE {event} ON {table} "
            "BEGIN INSERT INTO ballast VALUES (zeroblob(5000000)); END"
        )
    library.rows("PRAGMA max_page_count = 1")


def test_every_write_lost_to_a_full_disk_is_told_and_undo_still_works(user, library):
    opinion = lambda title: by_title(library)[title].opinion  # noqa: E731
    user.select("calm song 0")
    user.choose("Love or unlove")
    user.store.write(fill_disk)
    user.select("calm song 1")
    for command, answer in [
        ("Love or unlove", None),
        ("Love or unlove", None),
        ("Add a tag…", "lost"),
        ("New playlist…", "Lost"),
    ]:
        user.choose(command)
        if answer:
            user.answer(answer)
        assert "not saved. The disk that holds the library is full" in user.wait_for_error()
    user.press("Ctrl+Z")
    assert "is full" in user.wait_for_error()
    assert user.messages == []
    assert (opinion("calm song 0"), opinion("calm song 1")) == (Opinion.LOVED, Opinion.NONE)

    user.store.write(lambda library: library.rows("PRAGMA max_page_count = 1000000").fetchall())
    user.press("Ctrl+Z")
    user.wait(lambda: opinion("calm song 0") == Opinion.NONE)


def test_quick_changes_all_count(open_window, library):
    playlist = create_playlist(library, "Quick", [1])
    user = open_window(library).settle()
    user.select("calm song 0")
    for track_id in (2, 3, 4):
        user.window.all_actions.playlists.add_tracks(playlist, [track_id])
    user.window.context.edits.undo()
    user.choose("Love or unlove")
    user.choose("Love or unlove")
    user.window.close()
    assert all_playlists(library)[0].track_ids == (1, 2, 3)
    assert by_title(library)["calm song 0"].opinion == Opinion.NONE


def test_a_service_set_by_a_command_is_used_shown_and_can_be_stopped(service, user, library):
    user.choose("Settings…")
    library.set_setting("fetching", {"listenbrainz": ["tags"]})
    user.wait(lambda: service.connections and not user.dialog().online.stop.isHidden())
    user.dialog().online.stop.click()
    user.wait(lambda: library.setting("fetching") == {})


def test_backups_are_considered_again_while_the_window_stays_open(
    open_window, library, monkeypatch
):
    calls = []
    monkeypatch.setattr("musrec_desktop.core.session.BACKUP_CHECK_SECONDS", 0.02)
    monkeypatch.setattr("musrec_desktop.core.session.back_up_if_due", calls.append)
    open_window(library).wait(lambda: len(calls) >= 3)


def test_a_map_that_failed_is_drawn_at_the_next_try(user, monkeypatch):
    page = user.window.browser.own_pages[Page.MAP]
    with monkeypatch.context() as patch:
        patch.setattr("musrec_desktop.ui.pages.map.page.library_map", divmod)
        user.choose("Map")
        user.wait(lambda: "could not be drawn" in page.notice.heading.text())
    user.choose("Lay the map out again")
    user.wait(page.canvas.isVisible)


def test_covers_come_back_with_their_drive(open_window, library, scan, tmp_path):
    write_audio(tmp_path / "drive/a.mp3", sound("calm", 60), title="away")
    (tmp_path / "drive/cover.png").write_bytes(png(Qt.blue))
    scan(library, tmp_path / "drive")
    (tmp_path / "drive").rename(tmp_path / "elsewhere")
    user = open_window(library).settle()
    user.player.enqueue([by_title(library)["away"].id])
    colour = lambda: user.window.now_playing.cover.grab().toImage().pixelColor(30, 30)  # noqa: E731
    user.wait(lambda: colour() != Qt.blue and user.window.context.covers._absent)
    (tmp_path / "elsewhere").rename(tmp_path / "drive")
    user.wait(lambda: colour() == Qt.blue)


CLAIM = """
import sys
from pathlib import Path
from PySide6.QtCore import QCoreApplication
from musrec_desktop.ui.desktop.single_instance import SingleInstance
application, instance = QCoreApplication(), SingleInstance(Path(sys.argv[1]))
received = []
print(flush=True)
input()
if instance.claim([Path(sys.argv[2])]):
    instance.listen(lambda paths: received.extend(paths) or len(received) < 2 or application.quit())
    application.exec()
    instance.release()
    print(*sorted(map(str, [*received, sys.argv[2]])))
"""


def test_of_three_launches_at_once_one_gets_the_window_and_all_the_files(tmp_path):
    launches = [
        subprocess.Popen(
            [sys.executable, "-c", CLAIM, tmp_path / "library.db", name],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
        )
        for name in "abc"
    ]
    try:
        for launch in launches:
            launch.stdout.readline()
        for launch in launches:
            launch.stdin.write(b"\n")
        outputs = [launch.communicate(timeout=60)[0] for launch in launches]
    finally:
        for launch in launches:
            launch.kill()
    assert sorted(output.strip() for output in outputs) == [b"", b"", b"a b c"]


def test_the_start_of_a_logout_saves_the_position_and_closes_nothing(user, library):
    user.player.enqueue([by_title(library)["calm song 0"].id])
    user.player.seek(1500)
    user.window.save_now()
    assert library.setting("player")["milliseconds"] == 1500
    user.play("calm song 1")


def test_the_position_is_saved_while_playing(user, library, monkeypatch):
    monkeypatch.setattr("musrec_desktop.core.player._SAVE_EVERY_MS", 300)
    user.play("calm song 0")
    user.wait(lambda: library.setting("player", {}).get("milliseconds", 0) >= 300)

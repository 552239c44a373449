"""Dragging tracks, albums and artists. Qt's offscreen platform has no drags, so `drag` plays it."""

import pytest
import soundfile
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QDrag, QDragEnterEvent, QDragMoveEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from musrec_desktop.playlists.stored import create_playlist
from musrec_desktop.ui.state import dragging
from tests.cue_files import write_image, write_sheet

pytestmark = pytest.mark.filterwarnings("ignore:.*QDrag(Enter|Move)Event.*deprecated")


@pytest.fixture
def drag(user, monkeypatch):
    """Pulls a row with the mouse, and drops it at a point of a widget. Returns what was dragged."""
    started = []

    class RecordedDrag(QDrag):
        def exec(self, actions):
            assert actions == Qt.CopyAction
            started.append(self)
            return Qt.IgnoreAction

    monkeypatch.setattr(dragging, "QDrag", RecordedDrag)

    def pull(view, row, target=None, point=None):
        index = view.model().index(row, int(view is user.table))
        view.scrollTo(index)
        start = view.visualRect(index).center()
        user.qtbot.mousePress(view.viewport(), Qt.LeftButton, pos=start)
        for distance in (3, 15, 30):
            user.qtbot.mouseMove(view.viewport(), start + QPoint(distance, 0))
        user.qtbot.mouseRelease(view.viewport(), Qt.LeftButton, pos=QPoint(-9, -9))
        data = started[-1].mimeData()
        if target:  # through the native window, which finds the widget as in a real drag
            at = target.mapTo(user.window, point or target.rect().center())
            details = Qt.CopyAction, data, Qt.LeftButton, Qt.NoModifier
            for kind in (QDragEnterEvent, QDragMoveEvent, QDragMoveEvent):
                QApplication.sendEvent(user.window.windowHandle(), event := kind(at, *details))
            if event.isAccepted():
                QApplication.sendEvent(
                    user.window.windowHandle(), QDropEvent(QPointF(at), *details)
                )
        return data

    return pull


def titles_of(user, ids):
    return [track.title for track in user.store.snapshot.catalogue.select(ids)]


def in_sidebar(user, title):
    places = user.window.sidebar.pages
    user.wait(lambda: places.findItems(f" {title}", Qt.MatchExactly))
    (item,) = places.findItems(f" {title}", Qt.MatchExactly)
    places.scrollToItem(item)
    return places.viewport(), places.visualItemRect(item).center()


def test_tracks_albums_and_artists_drag_to_the_queue_and_out_as_files(user, drag, music):
    queue = user.window.queue
    drag(user.table, user.titles().index("calm song 0"), user.window.now_playing)
    assert queue.isVisible() and titles_of(user, user.player.queue.ids) == ["calm song 0"]

    user.go("albums")
    data = drag(user.page.grid, user.titles().index("Harsh A album"), user.window.player_bar)
    files = [url.toLocalFile() for url in data.urls()]
    assert files == [(music / "Harsh A" / f"harsh{n}.flac").as_posix() for n in (0, 1)]
    assert user.page.view.route.page == "albums"

    user.go("artists")
    between = QPoint(40, queue.tiles.rowHeight(0))
    drag(user.page.grid, user.titles().index("Beat B"), queue.tiles.viewport(), between)
    assert titles_of(user, user.player.queue.ids) == [
        "calm song 0", "beat song 2", "beat song 3", "harsh song 0", "harsh song 1",
    ]  # fmt: skip
    assert not user.player.wants_to_play

    user.press("Ctrl+U")
    tabs = queue.parent().parent().tabBar()
    drag(user.page.grid, user.titles().index("Calm B"), tabs, tabs.tabRect(1).center())
    assert queue.isVisible() and titles_of(user, user.player.queue.ids)[5:] == [
        "calm song 2", "calm song 3",
    ]  # fmt: skip


def test_playlists_are_in_the_sidebar_and_take_what_is_dropped(user, drag):
    lists = lambda: {p.name: titles_of(user, p.track_ids) for p in user.store.snapshot.playlists}  # noqa: E731
    user.go("albums")
    drag(user.page.grid, user.titles().index("Calm A album"), *in_sidebar(user, "Playlists"))
    user.dialog().accept_button.click()
    user.wait(lambda: lists() == {"Calm A album": ["calm song 0", "calm song 1"]})

    user.go("tracks")
    drag(user.table, 0, *in_sidebar(user, "Albums"))
    drag(user.table, 0, *in_sidebar(user, user.store.snapshot.smart_playlists[0].name))
    drag(user.table, user.titles().index("beat song 1"), *in_sidebar(user, "Playlists"))
    menu = QApplication.activePopupWidget()
    user.choose("Calm A album", menu)
    menu.close()
    user.wait(lambda: lists() == {"Calm A album": ["calm song 0", "calm song 1", "beat song 1"]})
    assert user.page.view.route.page == "tracks"

    viewport, point = in_sidebar(user, "Calm A album")
    user.qtbot.mouseClick(viewport, Qt.LeftButton, pos=point)
    user.arrive("playlist")
    assert user.window.sidebar.pages.currentItem().text() == " Calm A album"
    user.player.enqueue([user.store.snapshot.catalogue.ids[-1].item()])
    user.press("Ctrl+U")
    drag(user.window.queue.tiles, 0, user.table.viewport(), QPoint(60, 2))
    user.wait(lambda: len(user.titles()) == 4)
    assert user.titles()[:2] == [user.player.track.title, "calm song 0"]
    user.press("Ctrl+Z")
    user.wait(lambda: user.titles() == ["calm song 0", "calm song 1", "beat song 1"])


def test_too_many_tracks_drag_as_no_files_and_not_as_some(user, drag, monkeypatch):
    monkeypatch.setattr(dragging, "MAX_FILES_DRAGGED", 10)
    user.store.write(lambda library: create_playlist(library, "All", []))
    user.table.selectAll()
    assert not drag(user.table, 0, *in_sidebar(user, "All")).urls()
    user.wait(lambda: len(user.store.snapshot.playlists[0].track_ids) == 18)


def test_a_cue_track_is_copied_out_and_never_dragged_as_its_image(user, drag, tmp_path):
    write_sheet(write_image(tmp_path / "rips/image.flac"))
    user.indexing.add_paths([tmp_path / "rips"])
    user.wait(lambda: "Noon" in user.titles())
    assert not drag(user.table, user.titles().index("Noon")).urls()
    assert "Use Track > Copy to a folder" in user.messages[-1]

    user.select("Noon")
    user.choose("Copy to a folder…")
    (target := tmp_path / "stick").mkdir()
    user.dialog().set_folder(target)
    user.dialog().accept_button.click()
    user.wait(lambda: user.dialog().accept_button.isEnabled())
    (copy,) = target.rglob("*.flac")
    assert soundfile.info(copy).duration == 4
    assert [path.name for path in target.glob("*.m3u8")] == ["Owls - Noon.m3u8"]

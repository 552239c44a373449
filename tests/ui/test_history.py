import threading

from PySide6.QtCore import QPoint, Qt

from musrec_desktop.playlists.copying.folder import CopyFolder
from musrec_desktop.ui.components.track_columns import RATING
from musrec_desktop.ui.dialogs.copy_playlist import CopyPlaylistDialog
from musrec_desktop.ui.dialogs.import_history import ImportHistoryDialog
from tests.history_files import Row, write_rhythmbox


def track(user, title):
    return next(one for one in user.store.snapshot.catalogue if one.title == title)


def test_stars_are_set_by_click_and_by_key_and_sort_the_table(user):
    user.go("tracks")
    row, stars = user.titles().index("calm song 1"), lambda: track(user, "calm song 1").rating

    def click_fourth_star():
        cell = user.table.visualRect(user.table.model().index(row, RATING))
        point = QPoint(cell.right() - 29, cell.center().y())
        user.qtbot.mouseClick(user.table.viewport(), Qt.LeftButton, Qt.NoModifier, point)

    user.table.setFocus()
    click_fourth_star()  # only selects
    assert not user.window.context.edits.undo_name
    click_fourth_star()
    user.wait(lambda: stars() == 4)
    click_fourth_star()
    user.wait(lambda: stars() == 0)
    user.press("Alt+2")
    user.wait(lambda: stars() == 2)
    user.table.cycle_sort(RATING)
    user.wait(lambda: user.titles()[-1] == "calm song 1")
    user.press("Ctrl+Z")
    user.wait(lambda: stars() == 0)


def test_history_is_previewed_imported_and_undone(user, tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_data_path", lambda: tmp_path)
    (tmp_path / "rhythmbox").mkdir()
    rows = [Row("/x/1", "Calm A", "calm song 0", plays=4, stars=5), Row("/x/2", "A", "B")]
    write_rhythmbox(tmp_path / "rhythmbox/rhythmdb.xml", rows, [("Evening", [0])])
    user.choose("Import history…")
    dialog = user.dialog(ImportHistoryDialog)
    dialog.read(user.store.library.path)
    user.wait(lambda: "not Strawberry's" in dialog.status.text())
    assert not dialog.accept_button.isEnabled()
    buttons = dialog.findChildren(type(dialog.accept_button))
    next(button for button in buttons if button.text() == "Rhythmbox").click()
    user.wait(dialog.accept_button.isEnabled)
    assert [row[2] for row in dialog.table.texts.rows] == ["not found", "names"]
    assert track(user, "calm song 0").plays == 0
    dialog.accept_button.click()
    user.wait(lambda: track(user, "calm song 0").plays == 4 and user.store.snapshot.playlists)
    user.go("mixes")
    user.wait(lambda: "Forgotten favourites" in user.titles())
    user.press("Ctrl+Z")
    user.wait(lambda: track(user, "calm song 0").plays == 0 and not user.store.snapshot.playlists)


def test_a_list_is_copied_with_progress_and_can_be_cancelled(user, tmp_path, monkeypatch):
    def start():
        user.choose_for_page("Copy to a folder…")
        dialog = user.dialog(CopyPlaylistDialog)
        if not dialog.accept_button.isEnabled():
            dialog.set_folder(tmp_path)
        dialog.accept_button.click()
        return dialog

    def never_finish(*_):
        try:
            while not dropped.wait(0.01):
                yield
        finally:
            dropped.set()

    user.go("tracks")
    with monkeypatch.context() as patch:
        dropped = threading.Event()
        patch.setattr(CopyFolder, "write", never_finish)
        dialog = start()
        user.wait(lambda: dialog.status.text() == "Copying: 0 of 18")
        dialog.reject_button.click()
        user.wait(dropped.is_set)
    assert not list(tmp_path.glob("*.m3u8"))
    dialog = start()  # the folder is remembered
    user.wait(lambda: dialog.status.text() == "Copied 18 tracks.")
    assert len(list(tmp_path.rglob("*.flac"))) == 18 and list(tmp_path.glob("*.m3u8"))

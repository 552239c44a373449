from PySide6.QtCore import Qt

from musrec_desktop.library.roots import add_root
from musrec_desktop.ui.dialogs.tag_service import TagServiceDialog
from musrec_desktop.ui.routes import Page
from tests.audio_files import sound, write_audio


def test_from_choosing_a_folder_to_playing_a_recommendation(open_window, empty_library, music):
    user = open_window(empty_library)
    assert user.window.welcome.isVisible()
    user.qtbot.mouseClick(user.window.welcome.choose, Qt.LeftButton)
    user.pick_path(music)
    user.dialog(TagServiceDialog).reject()
    user.wait(lambda: len(user.titles()) == 18)
    assert not user.window.welcome.isVisible()

    user.player.queue.repeat = "one"
    user.play("harsh song 0")
    panel = user.window.now_playing
    user.wait(lambda: {"metal", "punk"} <= {chip.name for chip in panel.chips.widgets})
    user.settle()
    user.wait_for_model(lambda model: model.trait("analysed").sum() == 18)

    user.play("calm song 5")
    user.wait(lambda: any(chip.name == "ambient" and chip.strength for chip in panel.chips.widgets))
    assert panel.title.text() == "calm song 5"

    user.press("Ctrl+M")
    user.arrive("similar")
    first = user.titles()[0]
    assert first.startswith("calm") and first != "calm song 5"
    user.play(first)


def test_a_click_plays_one_of_the_panels_recommendations(user):
    user.player.queue.repeat = "one"
    user.play("beat song 0")
    similar = user.window.now_playing.similar
    user.wait(lambda: len(similar.tracks.ids))
    wanted = similar.tracks.track(0).title
    assert wanted.startswith("beat")
    assert similar.note(0)
    user.click_row(similar, 0)
    user.wait(lambda: user.playing() == wanted)


def test_a_track_is_prioritised_when_selected_and_not_by_mere_focus(
    open_window, empty_library, music
):
    user, prioritised = open_window(empty_library), []
    user.table.track_selected.connect(prioritised.append)
    user.window.all_actions.files.open_paths([music])
    user.wait(lambda: len(user.titles()) == 18)
    user.table.setFocus()
    assert prioritised == []
    user.select("calm song 1")
    assert [track.title for track in prioritised] == ["calm song 1"]


def test_while_paused_only_the_selected_track_is_analysed(open_window, empty_library, music):
    user = open_window(empty_library)
    user.window.all_actions.files.open_paths([music])
    user.indexing.progressed.connect(
        lambda: (
            user.indexing.progress
            and user.indexing.progress.done == 18
            and user.indexing.progress.activity == "Reading tracks"
            and not user.indexing.paused
            and user.indexing.set_paused(True)
        )
    )
    user.wait(lambda: user.indexing.paused and len(user.titles()) == 18)
    status = lambda title: next(  # noqa: E731
        track.status for track in user.store.snapshot.catalogue if track.title == title
    )
    assert user.window.sidebar.activity.label.text() == "Paused"
    user.select("harsh song 5")
    user.wait(lambda: status("harsh song 5") == "ready")
    assert status("harsh song 4") == "pending"
    user.window.close()

    again = open_window(empty_library)
    again.wait(lambda: {track.status for track in again.store.snapshot.catalogue} == {"ready"})


def test_unreadable_files_are_shown_with_a_reason_and_can_be_retried(
    open_window, empty_library, tmp_path
):
    folder = tmp_path / "music"
    write_audio(folder / "good.flac", sound("calm"))
    (folder / "page.mp3").write_text("<html>not found</html>")
    (folder / "empty.mp3").touch()
    add_root(empty_library, folder)
    user = open_window(empty_library)
    user.wait(lambda: "Most files could not be read: 2 of 3" in user.window.browser.warning.text())
    user.choose("Problems")
    page = user.window.browser.own_pages[Page.PROBLEMS]
    user.wait(lambda: len(page.files.lines.stringList()) == 2)
    assert page.files.lines.stringList()[0] == f"{folder / 'empty.mp3'}\nThe file is empty"

    write_audio(folder / "page.mp3", sound("beat"))
    page.retry.click()
    user.wait(
        lambda: len(page.files.lines.stringList()) == 1 and user.window.browser.warning.isHidden()
    )

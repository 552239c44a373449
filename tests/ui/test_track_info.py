from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from musrec_desktop.editing import track_edits
from musrec_desktop.metadata.writing import read_fields
from tests.audio_files import sound, write_audio
from tests.cue_files import write_image, write_sheet
from tests.factories import find_track


def information(user, *titles):
    user.select(*titles)
    user.press("Ctrl+I")
    return user.dialog()


def texts(dialog):
    return {label.text() for label in dialog.findChildren(QLabel) if label.isVisible()}


def retype(user, field, text):
    field.selectAll()
    user.qtbot.keyClick(field, Qt.Key_Backspace)
    user.qtbot.keyClicks(field, text)


def test_one_track_shows_its_file_and_is_corrected_and_written(
    open_window, library, scan, tmp_path
):
    path = write_audio(tmp_path / "new/a.mp3", sound("calm", 20), title="<b>Old</b>")
    scan(library, path.parent)
    user = open_window(library).settle()
    dialog = information(user, "<b>Old</b>")
    assert texts(dialog) >= {str(path), "MP3, 44.1 kHz, stereo", "128 kbit/s", "Energy", "Plays"}
    assert not dialog.accept_button.isEnabled()
    retype(user, dialog.fields["title"], "New")
    retype(user, dialog.fields["year"], "98")
    assert "Year must have four digits, as in 1998, not “98”" in texts(dialog)
    assert not dialog.accept_button.isEnabled()
    retype(user, dialog.fields["year"], "1998")
    dialog.accept_button.click()
    user.wait(lambda: "New" in user.titles())

    dialog = information(user, "New")
    assert texts(dialog) >= {"The file says “<b>Old</b>”", "Not in the file"}
    assert read_fields(bytes(path), ["title"]) == {"title": ["<b>Old</b>"]}
    dialog.write.click()
    dialog.accept_button.click()
    user.wait(lambda: "Wrote 1 file" in user.messages)
    assert read_fields(bytes(path), ["title", "year"]) == {"title": ["New"], "year": ["1998"]}
    user.choose("Undo writing to files")
    user.wait(lambda: "<b>Old</b>" in user.titles())


def test_a_failed_undo_is_tried_again_until_it_is_given_up(open_window, library, scan, tmp_path):
    paths = [
        write_audio(tmp_path / f"new/{seed}.mp3", sound("calm", seed), title="Old")
        for seed in (20, 21)
    ]
    scan(library, tmp_path / "new")
    for path in paths:
        ids = [find_track(library, path).id]
        track_edits.correct(ids, {"title": "New"})(library)
        list(track_edits.write(library, ids))
    paths[1].chmod(0o444)
    user = open_window(library).settle()
    for answer in ("reject_button", "accept_button"):
        user.messages.clear()
        user.choose("Undo writing to files")
        user.wait(lambda: "Put back 0 files" in user.messages)
        getattr(user.dialog(), answer).click()
    user.choose("Undo writing to files")
    user.wait(lambda: "Put back 1 file" in user.messages)
    assert [read_fields(bytes(path), ["title"])["title"] for path in paths] == [["Old"], ["New"]]


def test_several_tracks_change_only_in_the_fields_that_were_typed_in(user):
    def shown():
        tracks = user.store.snapshot.catalogue.select(ids)
        return [(track.title, track.album, track.year) for track in tracks]

    dialog = information(user, "calm song 0", "calm song 1")
    ids = user.table.selected_ids()
    before = shown()
    assert [dialog.fields[name].text() for name in ("title", "artist")] == ["", "Calm A"]
    retype(user, dialog.fields["album"], "Tide")
    dialog.accept_button.click()
    after = [(title, "Tide", year) for title, _, year in before]
    user.wait(lambda: shown() == after)
    user.press("Ctrl+Z")
    user.wait(lambda: shown() == before)
    user.choose("Redo edit tracks")
    user.wait(lambda: shown() == after)
    information(user, "calm song 0", "calm song 1").revert.click()
    user.wait(lambda: shown() == before)


def test_an_opened_sheet_plays_its_tracks_which_share_one_file(user, tmp_path):
    image = write_image(tmp_path / "new/image.flac")
    user.window.all_actions.files.open_paths([write_sheet(image)])
    user.wait(lambda: user.playing() == "Morning")
    user.player.set_playing(False)
    dialog = information(user, "Noon")
    assert "Track 2 of image.cue, from 0:04 to 0:08" in texts(dialog)
    assert not dialog.write.isEnabled()
    dialog.reject()

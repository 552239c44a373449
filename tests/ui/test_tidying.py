import shutil
import sys
from pathlib import Path

import platformdirs
import pytest
from mediafile import MediaFile
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QColor, QContextMenuEvent, QDropEvent, QImage
from PySide6.QtWidgets import QApplication, QMenu

from musrec_desktop.editing.tidying.proposals import Topic
from musrec_desktop.history.listening import Listen, record_listen
from musrec_desktop.library.database import Library
from musrec_desktop.recommend.refit import refit
from musrec_desktop.ui.components.cover import Cover
from musrec_desktop.ui.routes import Page, Route
from tests.audio_files import sound, write_audio
from tests.factories import by_title, find_track

_TRACKS = [  # path, artist, album, number, genre
    ("Desire (1976)/1.flac", "Dylan, Bob", "Desire", 1, "Folk Rock"),
    ("Desire (1976)/2.flac", "bob dylan", "Desire", 2, "folk-rock"),
    ("Planet Waves/1.flac", "Bob Dylan [1]", "Planet Waves", 1, ""),
    ("Salt/1.flac", "Tinn & Owlz", "Salt", 1, "Techno"),
    ("Salt/4.flac", "Tinn & Owlz", "Salt", 4, "Techno"),
    ("Stone/1.flac", "Tinn and Owlz", "Stone", 1, "Techno"),
    ("Folsom/1.flac", "Johnny Cash", "Folsom", 1, "Country"),
    ("Quentin/1.flac", "Jonny Cash", "Quentin", 1, "Country"),
]


def write_untidy_collection(folder):
    for at, (path, artist, album, number, genre) in enumerate(_TRACKS):
        samples = sound(("calm", "beat", "harsh")[at % 3], at, seconds=3)
        tags = {"artist": artist, "title": f"{album} {number}", "genres": [genre] if genre else []}
        write_audio(folder / path, samples, layout="mono", album=album, track=number, **tags)
        if album == "Folsom":
            write_audio(folder / "download.mp3", samples, layout="mono", **tags)
    assert picture("green").save(str(folder / "Salt/cover.png"))
    return folder


def picture(colour):
    image = QImage(64, 64, QImage.Format_RGB32)
    image.fill(QColor(colour))
    return image


def scanned(folder, scan):
    library = Library.open(folder / "library.db")
    scan(library, write_untidy_collection(folder / "music"))
    record_listen(library, Listen(find_track(library, folder / "music/download.mp3").id, 9, True))
    refit(library, "best")
    return library


@pytest.fixture(scope="module")
def _untidy(tmp_path_factory, scan):
    library = scanned(tmp_path_factory.mktemp("untidy").resolve(), scan)
    library.back_up(library.path.with_name("copy.db"))
    return library.path.with_name("copy.db")


@pytest.fixture
def library(tmp_path, _untidy):
    return Library.open(shutil.copy(_untidy, tmp_path / "library.db"))


def open_topic(user, topic):
    user.window.context.navigator.go(Route(Page.TIDY))
    page, tidying = user.window.browser.own_pages[Page.TIDY], user.window.context.tidying
    user.wait(lambda: topic in tidying.findings)
    page.topics[topic].click()
    return page


def subjects(page):
    return [row[0] for row in page.table.texts.rows]


def values(user, field):
    return [getattr(track, field) for track in user.store.snapshot.catalogue]


def select_cards(user, *titles):
    for title in titles:
        grid = user.page.grid
        grid.scrollTo(index := grid.model().index(user.titles().index(title), 0))
        grid.setFocus()
        point = grid.visualRect(index).center()
        user.qtbot.mouseClick(grid.viewport(), Qt.LeftButton, Qt.ControlModifier, point)


def test_proposals_are_accepted_for_all_or_for_one_ignored_and_undone(user):
    page = open_topic(user, Topic.ARTISTS)
    assert subjects(page) == ["Johnny Cash · Jonny Cash", "Tinn & Owlz · Tinn and Owlz"]
    assert page.accept_all.text() == "Accept the sure ones (1)"
    page.accept_all.click()
    assert subjects(page) == ["Johnny Cash · Jonny Cash"]
    user.click_row(page.table, 0)
    page.accept.click()
    user.wait(lambda: set(values(user, "artist")) == {"Bob Dylan", "Johnny Cash", "Tinn & Owlz"})
    user.choose("Undo tidy")
    user.wait(lambda: subjects(page) == ["Johnny Cash · Jonny Cash"])
    user.click_row(page.table, 0)
    page.ignore.click()
    user.wait(page.unignore.isVisible)
    assert not subjects(page)
    for topic in (Topic.GENRE_SPELLINGS, Topic.YEARS):
        open_topic(user, topic).accept_all.click()
    user.wait(
        lambda: values(user, "year").count(1976) == values(user, "genre").count("Folk Rock") == 2
    )
    assert open_topic(user, Topic.NUMBERS).table.texts.rows == [
        ("Tinn & Owlz - Salt", "Lacks 2, 3", "")
    ]


def test_a_duplicate_is_hidden_with_its_history_and_shown_again(user, library):
    page = open_topic(user, Topic.DUPLICATES)
    user.click_row(page.table, 0)
    kept, other = page.copies.texts.rows
    assert kept[:2] == ["Keep", "FLAC 16/44.1"] and kept[3] == "Folsom"
    assert other[:5] == ["Hide", "MP3", "128 kbit/s", "", "1 play"]
    assert kept[-1] == str(Path("Folsom", "1.flac"))  # from where the paths differ
    page.accept.click()
    user.wait(lambda: values(user, "title").count("Folsom 1") == 1)
    assert (folsom := by_title(library)["Folsom 1"]).album == "Folsom" and folsom.plays == 1
    page.topics[Topic.HIDDEN].click()
    user.wait(lambda: subjects(page))
    page.accept_all.click()
    user.wait(lambda: values(user, "title").count("Folsom 1") == 2)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the trash is the developer's own")
def test_files_change_only_on_request_and_come_back(open_window, scan, tmp_path):
    user = open_window(scanned(tmp_path, scan)).settle()
    platformdirs.user_data_path(ensure_exists=True)
    page, flac = open_topic(user, Topic.DUPLICATES), tmp_path / "music/Folsom/1.flac"
    before = flac.read_bytes()
    user.click_row(page.table, 0)
    user.click_row(page.copies, 1)  # the owner prefers the MP3
    page.keep_and_trash.click()
    user.dialog().accept_button.click()
    user.wait(lambda: "Moved 1 file to the trash" in user.messages)
    (trashed,) = platformdirs.user_data_path().glob("Trash/files/*")
    assert (
        not flac.exists()
        and trashed.read_bytes() == before
        and "Folsom" not in values(user, "album")
    )
    user.choose("Undo move to trash")
    user.wait(lambda: "Folsom" in values(user, "album"))
    assert flac.read_bytes() == before and not list(trashed.parents[1].glob("*/*"))

    user.go("album", "", (find_track(user.store.library, flac).id,))
    QApplication.clipboard().setImage(picture("blue"))
    user.choose_for_page("Paste a cover")
    user.wait(lambda: "Changed the cover" in user.messages)
    assert flac.read_bytes() == before
    user.choose_for_page("Write the chosen cover to the files")
    user.wait(lambda: "Wrote the cover of 1 file" in user.messages)
    assert MediaFile(flac).art.startswith(b"\xff\xd8")

    open_topic(user, Topic.DUPLICATES)
    desire = tmp_path / "music/Desire (1976)/1.flac"
    assert MediaFile(desire).artist == "Dylan, Bob"
    page.write.click()
    user.dialog().accept_button.click()
    user.wait(lambda: "Wrote 3 files" in user.messages)
    assert MediaFile(desire).artist == "Bob Dylan"
    user.choose("Undo writing to files")
    user.wait(lambda: "Put back 3 files" in user.messages)
    assert (
        MediaFile(desire).artist == "Dylan, Bob" and values(user, "artist").count("Bob Dylan") == 3
    )


def test_several_artists_are_selected_and_merged_and_one_is_split(user):
    user.go("artists")
    assert user.titles() == [
        "Bob Dylan",
        "Johnny Cash",
        "Jonny Cash",
        "Tinn & Owlz",
        "Tinn and Owlz",
    ]
    select_cards(user, "Johnny Cash", "Jonny Cash")
    assert len(user.window.all_actions.selection.ids()) == 3
    user.choose("Merge or rename artists…")
    user.dialog().accept_button.click()
    user.wait(lambda: "Jonny Cash" not in user.titles())
    user.go("artist", "Bob Dylan")
    user.choose_for_page("Split artist…")
    dialog = user.dialog()
    user.wait(lambda: dialog.table.texts.rows)
    assert [row[0] for row in dialog.table.texts.rows] == [
        "Bob Dylan [1]",
        "Dylan, Bob",
        "bob dylan",
    ]
    user.click_row(dialog.table, 0)
    dialog.accept_button.click()
    user.wait(lambda: values(user, "artist").count("Bob Dylan [1]") == 1)
    user.choose("Undo split artist")
    user.wait(lambda: values(user, "artist").count("Bob Dylan") == 3)


def shows_colour(widget, colour, point=None):
    shown = widget.grab().toImage().pixelColor(point or widget.rect().center())
    return all(
        abs(a - b) < 12 for a, b in zip(shown.getRgb(), QColor(colour).getRgb(), strict=True)
    )


def test_a_cover_is_chosen_pasted_dropped_and_undone_and_shows_at_once(user, library, tmp_path):
    for colour in ("red", "yellow"):
        assert picture(colour).save(str(tmp_path / f"{colour}.png"))
    (tmp_path / "text.png").write_text("no picture")
    user.go("album", "", (by_title(library)["Salt 4"].id,))
    cover = user.page.header.findChild(Cover)
    user.wait(lambda: shows_colour(cover, "green"))
    user.choose_for_page("Choose a cover…")
    user.pick_path(tmp_path / "red.png")
    user.wait(lambda: shows_colour(cover, "red"))
    QApplication.clipboard().setImage(picture("blue"))
    user.press("Ctrl+V")
    user.wait(lambda: shows_colour(cover, "blue"))
    user.choose("Undo change cover")
    user.wait(lambda: shows_colour(cover, "red"))
    user.choose_for_page("Choose a cover…")
    user.pick_path(tmp_path / "text.png")
    assert "not a picture" in user.wait_for_error()
    user.choose_for_page("Remove the chosen cover")
    user.wait(lambda: shows_colour(cover, "green"))
    assert not library.value("SELECT count(*) FROM covers")

    user.go("albums")
    grid, data = user.page.grid, QMimeData()
    data.setUrls([QUrl.fromLocalFile(tmp_path / "yellow.png")])
    cell = grid.visualRect(grid.model().index(user.titles().index("Stone"), 0))
    point = grid.cover_area(cell).center()
    at = QPointF(grid.viewport().mapTo(user.window, point))
    user.window.dropEvent(QDropEvent(at, Qt.CopyAction, data, Qt.LeftButton, Qt.NoModifier))
    user.wait(lambda: shows_colour(grid.viewport(), "yellow", point))
    assert [one.album for one in user.store.snapshot.catalogue if one.cover_id] == ["Stone"]


def test_missing_covers_are_fetched_once_the_owner_agrees(user, service, tmp_path):
    assert picture("red").save(str(tmp_path / "front.jpg"))
    service.cover_art.add("Bob Dylan", "Desire", (tmp_path / "front.jpg").read_bytes(), tracks=2)
    service.cover_art.add("Johnny Cash", "Folsom", b"<html>no picture</html>", tracks=1)
    page = open_topic(user, Topic.COVERS)
    assert len(subjects(page)) == 5 and "Tinn & Owlz - Salt" not in subjects(page)
    page.fetch.click()
    dialog = user.dialog()
    user.wait(dialog.accept_button.isEnabled)
    assert not service.requests
    dialog.accept_button.click()
    user.wait(lambda: "Found covers for 1 of 5 albums" in user.messages)
    user.wait(lambda: "Bob Dylan - Desire" not in subjects(page))
    assert {one.album for one in user.store.snapshot.catalogue if one.cover_id} == {"Desire"}
    user.choose("Undo fetch covers")
    user.wait(lambda: not any(values(user, "cover_id")))


def test_text_is_replaced_in_several_albums_and_names_are_completed(user, qtbot):
    user.go("albums")
    select_cards(user, "Salt", "Stone")
    user.choose("Find and replace…")
    dialog = user.dialog()
    dialog.find_text.setText("salt")
    dialog.replacement.setText("Sand")
    user.wait(dialog.accept_button.isEnabled)
    assert [row[2] for row in dialog.table.texts.rows] == ["Sand 1", "Sand 4", "Sand"]
    user.click_row(dialog.table, 1)
    dialog.accept_button.click()
    user.wait(lambda: values(user, "album").count("Sand") == 2)
    assert {"Sand 1", "Salt 4"} < set(values(user, "title"))
    user.go("tracks")
    user.select("Stone 1")
    user.choose("Track information…")
    field = (dialog := user.dialog()).fields["artist"]
    dialog.activateWindow()
    field.setFocus()
    user.wait(field.hasFocus)
    field.end(False)
    qtbot.keyClicks(field, "; dyl")
    user.wait(lambda: field.offered == {"Bob Dylan": "Tinn and Owlz; Bob Dylan"})
    qtbot.keyClick(field, Qt.Key_Tab)
    dialog.accept_button.click()
    user.wait(lambda: "Tinn and Owlz, Bob Dylan" in values(user, "artist"))


def tag_counts(model):
    return {model.tag_name(at): count for at, count in enumerate(model.tag_counts) if count}


def test_a_tag_is_renamed_and_merged_from_the_tags_page(user):
    before = tag_counts(user.store.snapshot.model)
    inferred = next(name for name in ("instrumental", "calm", "energetic") if name in before)
    user.go("tags", "genre")
    select_cards(user, "techno", "country")
    point = user.page.grid.rect().center()
    user.window.contextMenuEvent(QContextMenuEvent(QContextMenuEvent.Mouse, point, point))
    user.choose("Rename or merge…", menu := user.dialog(QMenu))
    menu.close()
    user.answer("barn dance")
    user.wait_for_model(lambda model: "techno" not in tag_counts(model))
    assert (
        "country" not in (now := tag_counts(user.store.snapshot.model)) and now["barn dance"] >= 6
    )
    assert values(user, "genre").count("Barn Dance") == 6
    user.go("tag", inferred)
    user.choose_for_page("Rename or merge…")
    user.answer("my own word")
    user.wait_for_model(lambda model: inferred not in tag_counts(model))
    assert tag_counts(user.store.snapshot.model)["my own word"] == now[inferred]
    for _ in range(2):
        user.choose("Undo rename tag")
    user.wait_for_model(lambda model: tag_counts(model) == before)

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel

from musrec_desktop.playlists.stored import create_playlist
from musrec_desktop.recommend.refit import refit
from tests.factories import add_track

ALBUMS = [
    ("Blue Öyster Cult", "Agents of Fortune", "Rock\nHard Rock"),
    ("Joni Mitchell", "Blue", "Folk"),
    ("Miles Davis", "Kind of Blue", "Jazz"),
    ("Miles Davis", "Tutu", "jazz"),
    ("Jay-Z", "The Blueprint", "Hip-Hop"),
    ("Queen", "Greatest Hits", "Rock"),
    ("Zzyzx Hazel", "Greatest Hits", ""),
]


@pytest.fixture
def collector(open_window, empty_library, monkeypatch):
    monkeypatch.setattr("musrec_desktop.library.scan.scanning.Scan.__iter__", lambda _: iter(()))
    monkeypatch.setattr("musrec_desktop.library.analysis.analyses.ids_to_analyse", lambda *_: [])
    for artist, album, genres in ALBUMS:
        for number in (1, 2):
            fields = {"album": album, "genre_lines": genres, "number": number}
            path = f"{artist}/{album}/{number}.mp3"
            add_track(empty_library, f"{artist[:4]} {number}", artist, path=path, **fields)
    create_playlist(empty_library, "Blue hour", [1])
    create_playlist(empty_library, "Folded away", [])
    refit(empty_library, "best")
    return open_window(empty_library).settle()


def shelves(user):
    return {one.title: [card.title for card in one.cards] for one in user.page.above.shelves}


def test_search_completes_explains_mistakes_and_filters_the_open_page(user):
    box = user.window.browser.search
    box.setFocus()
    user.type_search("leng")
    user.wait(QApplication.activePopupWidget)
    user.qtbot.keyClick(QApplication.activePopupWidget(), Qt.Key_Tab)
    assert box.text() == "length:"
    user.wait(lambda: "length:<5m" in box.offered)
    for key in (Qt.Key_Down, Qt.Key_Down, Qt.Key_Return):
        user.qtbot.keyClick(QApplication.activePopupWidget(), key)
    assert box.text() == "length:2:30-4:00 "

    user.window.browser.set_query("genr:rock")
    user.wait(lambda: "did you mean genre:" in user.page.notice.detail.text())

    harsh = [track.id for track in user.store.snapshot.catalogue if "harsh" in track.title]
    user.go("chosen", "Some", tuple(harsh))
    user.window.browser.set_query("song 1")
    user.wait(lambda: 0 < len(user.titles()) < len(harsh))
    assert "harsh song 1" in user.titles() and "calm song 1" not in user.titles()
    user.window.browser.set_query("calm song 1")
    user.wait(lambda: not user.titles())
    user.qtbot.keyClick(box, Qt.Key_Return)
    user.arrive("search")
    user.wait(lambda: "calm song 1" in user.titles())

    user.choose("How to search")
    assert any("bpm:150-170" in label.text() for label in user.dialog().findChildren(QLabel))


def test_a_search_from_home_shows_artists_albums_tags_and_playlists(collector):
    user, box = collector, collector.window.browser.search

    def search(query):
        user.window.browser.set_query(query)
        user.wait(lambda: user.page.view.query == query)
        return shelves(user)

    user.choose("Home")
    box.setFocus()
    user.qtbot.keyClicks(box, "blue")
    user.wait(lambda: user.page.view.query == "blue")
    found = shelves(user)
    assert found["Artists"] == ["Blue Öyster Cult"] and found["Playlists"] == ["Blue hour"]
    assert found["Albums"] == ["Blue", "The Blueprint", "Kind of Blue", "Agents of Fortune"]
    assert "Joni 1" in user.titles() and box.hasFocus()

    assert search("davis kind") == {"Albums": ["Kind of Blue"]}
    assert search("jay z")["Artists"] == search("JAYZ")["Artists"] == ["Jay-Z"]
    assert search("rock")["Tags"][0] == "rock" and "hard rock" in shelves(user)["Tags"]
    assert search("genre:jazz") == {"Artists": ["Miles Davis"], "Albums": ["Kind of Blue", "Tutu"]}
    user.page.above.findChild(QAbstractButton).click()
    user.arrive("artists")
    assert (user.titles(), box.text()) == (["Miles Davis"], "genre:jazz")

    user.choose("Back")
    assert search("folded") == {"Playlists": ["Folded away"]} and user.page.body.isHidden()
    user.qtbot.keyClick(box, Qt.Key_Return)
    user.press("Return")
    user.arrive("playlist")


def test_a_large_library_s_artists_follow_its_tracks_into_the_results(collector, monkeypatch):
    monkeypatch.setattr("musrec_desktop.ui.listings.search._MAX_TRACKS_GROUPED_AT_ONCE", 0)
    user = collector
    user.choose("Home")
    user.store.puts_off_refits = True  # as while tracks pour in
    user.store.write(lambda library: add_track(library, "Hey", "!!!", album="Myth Takes"))
    user.window.browser.set_query("myth")
    user.wait(lambda: user.titles() == ["Hey"])
    assert "Albums" not in shelves(user)
    user.store.puts_off_refits = False
    user.store.refresh()
    user.wait(lambda: shelves(user).get("Albums") == ["Myth Takes"])
    user.window.browser.set_query("!!!")
    user.wait(lambda: shelves(user).get("Artists") == ["!!!"])


def test_a_genre_s_page_starts_with_its_artists_albums_and_styles(collector):
    user = collector
    user.go("tag", "rock")
    found = shelves(user)
    assert list(found) == ["Artists", "Albums", "Styles"]
    assert set(found["Artists"][:2]) == {"Blue Öyster Cult", "Queen"}
    assert set(found["Albums"][:2]) == {"Agents of Fortune", "Greatest Hits"}
    assert "hard rock" in found["Styles"] and not {"rock", "jazz", "folk"} & set(found["Styles"])
    assert "Tutu" not in found["Albums"] and "Quee 1" in user.titles()
    user.go(*user.page.above.shelves[1].more)
    assert user.titles() == found["Albums"]


def test_the_column_browser_narrows_the_tracks(collector, open_window):
    user = collector
    user.press("Ctrl+Shift+B")
    user.wait(user.page.column_browser.isVisible)
    genre, artist, album = user.page.column_browser.columns.values()

    def names(column):
        return [column.rows.texts(at)[0] for at in range(column.rows.rowCount())]

    def pick(column, name, expected, **how):
        user.click_row(column, names(column).index(name), **how)
        user.wait(lambda: user.titles() == expected)

    assert names(genre) == [
        "All genres (6)", "Folk", "Hard Rock", "Hip-Hop", "Jazz", "Rock", "No genre",
    ]  # fmt: skip
    pick(genre, "Jazz", ["Mile 1", "Mile 2"] * 2)
    assert names(album) == ["All albums (2)", "Kind of Blue", "Tutu"]
    pick(album, "Tutu", ["Mile 1", "Mile 2"])
    pick(genre, "Rock", ["Blue 1", "Blue 2", "Quee 1", "Quee 2"])
    pick(album, "Greatest Hits", ["Quee 1", "Quee 2"])
    rock_and_folk = ["Blue 1", "Blue 2", "Joni 1", "Joni 2", "Quee 1", "Quee 2"]
    pick(genre, "Folk", rock_and_folk, modifier=Qt.ControlModifier)
    user.window.browser.set_query("title:joni")
    user.wait(lambda: names(artist) == ["All artists (1)", "Joni Mitchell"])
    user.window.browser.set_query("")
    user.wait(lambda: "No genre" in names(genre))
    pick(genre, "No genre", ["Zzyz 1", "Zzyz 2"])
    user.window.browser.reveal(1)
    user.wait(lambda: len(user.titles()) == 14 and user.table.selected_ids() == [1])
    user.window.close()
    assert open_window(user.store.library).page.column_browser.isVisible()

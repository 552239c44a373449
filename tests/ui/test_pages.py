"""The pages of albums, artists and tags."""

import shutil

from PySide6.QtCore import Qt

from musrec_desktop.library.history import Listen, record_listen
from musrec_desktop.ui.components.track_columns import KEYS
from tests.audio_files import sound, write_audio
from tests.factories import by_title


def titles(grid):
    return [card.title for card in grid.cards]


def click_card(user, grid, row, *, play=False):
    cell = grid.visualRect(grid.model().index(row))
    point = (grid.play_button_area(cell) if play else grid.cover_area(cell)).topLeft()
    user.qtbot.mouseClick(grid.viewport(), Qt.LeftButton, pos=point)


def test_an_artist_has_top_tracks_albums_by_year_and_similar_artists(
    open_window, library, scan, tmp_path
):
    for seed, (album, year) in enumerate([("Later", 2020), ("Sooner", 1970)], 30):
        fields = {"title": album, "artist": "Calm A", "album": album, "year": year}
        write_audio(tmp_path / "new" / f"{album}.flac", sound("calm", seed), **fields)
    scan(library, tmp_path / "new")
    for title in ("Later", "Later", "calm song 1"):
        record_listen(library, Listen(by_title(library)[title].id, 1, played=True))
    user = open_window(library).settle()
    user.go("artist", "Calm A")
    shelf = user.page.above.grid
    user.wait(lambda: shelf("Similar artists"))
    assert titles(shelf("Top tracks")) == ["Later", "calm song 1"]
    assert titles(shelf("Albums")) == ["Sooner", "Calm A album", "Later"]
    assert sorted(titles(shelf("Similar artists"))[:2]) == ["Calm B", "Calm C"]
    user.player.queue.repeat = "one"
    click_card(user, shelf("Top tracks"), 1)
    user.wait(lambda: user.playing() == "calm song 1")
    click_card(user, shelf("Albums"), 0, play=True)
    user.wait(lambda: user.playing() == "Sooner")
    click_card(user, shelf("Albums"), 2)
    user.arrive("album")
    assert user.titles() == ["Later"] and user.table.height() > user.table.rowHeight(0)
    user.page.header.byline.click()
    user.arrive("artist")

    user.go("albums")
    user.table.cycle_sort(KEYS.index("year"))
    user.wait(lambda: user.titles()[::10] == ["Sooner", "Later"])
    user.table.cycle_sort(KEYS.index("plays"))
    user.wait(lambda: user.titles()[-2:] == ["Calm A album", "Later"])


def test_accepting_every_inferred_tag_asks_first(user, library):
    user.go("untagged")
    user.page.accept_all.click()
    assert user.dialog().windowTitle() == "Accept the inferred tags of 6 tracks?"
    assert not library.value("SELECT count(*) FROM owner_tags")
    user.dialog().accept_button.click()
    user.wait(lambda: user.titles() == [])


def test_a_library_of_copies_says_that_nothing_is_like_them(open_window, empty_library, tmp_path):
    song = write_audio(tmp_path / "music/a.flac", sound("calm"), title="Song", artist="Band")
    shutil.copy(song, song.with_name("b.flac"))
    empty_library.set_setting("online offered", True)
    user = open_window(empty_library)
    user.window.all_actions.files.open_paths([song.parent])
    user.wait(lambda: len(user.titles()) == 2)
    user.player.queue.repeat = "one"
    user.play("Song")
    user.wait(lambda: "Nothing like it yet" in user.window.now_playing.no_tracks.text())
    user.press("Ctrl+L")
    user.wait(lambda: user.player.track.opinion)
    user.go("similar", "Song", (1,))
    user.wait(lambda: user.page.notice.heading.text() == "Nothing like it yet")

"""The pages of albums, artists and tags."""

import shutil
import time

from PySide6.QtCore import Qt

from musrec_desktop.history.listening import Listen, record_listen
from musrec_desktop.ui.components.track_columns import KEYS
from musrec_desktop.ui.listings.tags import tag_cards
from musrec_desktop.ui.widgets.lyrics_view import LyricsView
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


def test_home_opens_once_there_is_history_and_gives_reasons(user, open_window, library):
    assert user.opening_page == "tracks"
    user.window.close()
    now, tracks = int(time.time()), by_title(library)
    record_listen(library, Listen(tracks["harsh song 2"].id, now - 100 * 86_400, played=True))
    record_listen(library, Listen(tracks["calm song 0"].id, now, played=True))
    user = open_window(library).settle()
    assert user.opening_page == "home"
    user.choose("Home")
    shelf = user.window.browser.own_pages["home"].shelves.grid
    user.wait(lambda: shelf("Today's mixes"))
    offered = lambda title: [(card.title, card.reason) for card in shelf(title).cards]  # noqa: E731
    assert offered("Carry on listening")[0] == ("Calm A album", "Track 2 of 2 is next")
    assert offered("Albums to rediscover") == [("Harsh B album", "Played 3 months ago")]
    assert len(offered("Recently added")) == 9
    user.player.queue.repeat = "one"
    click_card(user, shelf("Carry on listening"), 0)
    user.wait(lambda: user.playing() == "calm song 1")


def test_pages_are_worked_out_before_they_are_opened_and_again_after_a_change(user, library):
    is_ready = lambda: tag_cards in user.store.snapshot._derived  # noqa: E731
    user.wait(is_ready)
    user.window.all_actions.tags.judge([by_title(library)["calm song 0"].id], "drizzle", True)
    user.wait(lambda: user.store.snapshot.tag_key("drizzle") and is_ready())


def test_tags_are_grouped_by_kind_and_colour_the_map(user):
    user.go("tags")
    genres = {card.title: card for card in user.page.above.grid("Genres").cards}
    (cover,) = user.store.snapshot.catalogue.select(genres["metal"].artwork.track_ids)
    assert cover.title.startswith("harsh")
    assert not set(genres) & set(titles(user.page.above.grid("Moods")))
    user.type_search("punk")
    user.wait(lambda: user.page.grid.isVisible() and "punk" in user.titles())

    user.choose("Map")
    page = user.window.browser.own_pages["map"]
    user.wait(page.canvas.isVisible)
    tracks = user.store.snapshot.catalogue.select(page.canvas.map.ids)

    def labels_by(choice):
        before = page.canvas.colouring
        page.colour_by.setCurrentText(choice)
        user.wait(lambda: page.canvas.colouring is not before)
        classes, labels, _ = page.canvas.colouring
        return dict(zip(tracks, ([*labels, None][at] for at in classes), strict=True)).items()

    assert all(label == f"{track.year // 10}0s" for track, label in labels_by("Year"))
    assert all(label in track.genre.lower() for track, label in labels_by("Genre") if track.genre)
    for track, label in labels_by("Energy"):
        low, high = map(int, label.split(" to "))
        assert low <= track.energy <= high
    assert len(page.legend.widgets) == 5


def test_a_translation_is_lit_with_its_line(qtbot):
    qtbot.addWidget(view := LyricsView())
    view.show_lines(["Rema", "Row", "Ojo", "Mind"], [1000, 1000, 5000, 5000])
    for milliseconds, lit in [(0, []), (2000, [0, 1]), (5000, [2, 3])]:
        view.follow(milliseconds)
        assert list(filter(view.is_sung, range(4))) == lit


def test_timed_lyrics_follow_the_song_and_a_click_seeks(open_window, library, scan, tmp_path):
    song = write_audio(
        tmp_path / "new/a.flac", sound("calm", seconds=12), title="sung", genres=["Folk"]
    )
    song.with_suffix(".lrc").write_text("[00:00.00]<b>One\n[00:05.00]Two\n[00:09.00]Three")
    scan(library, song)
    user = open_window(library).settle()
    user.player.enqueue([by_title(library)["sung"].id, 1])
    user.press("Ctrl+P")
    page = user.window.browser.own_pages["now_playing"]
    user.wait(lambda: page.lyrics.isVisible() and page.tags.widgets)
    assert (page.lyrics.sung_row, page.upcoming.tracks.ids.tolist()) == (0, [1])
    assert "folk" in {chip.name for chip in page.tags.rows["genre"].widgets}
    assert not user.window.now_playing.isVisible()
    user.player.seek(6000)
    assert page.lyrics.sung_row == 1
    third = page.lyrics.visualItemRect(page.lyrics.item(2)).center()
    user.qtbot.mouseClick(page.lyrics.viewport(), Qt.LeftButton, pos=third)
    assert (user.player.audio.milliseconds, page.lyrics.sung_row) == (9000, 2)
    user.press("Ctrl+P")
    user.arrive("tracks")
    assert user.window.now_playing.isVisible()

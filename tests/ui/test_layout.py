"""The window's panels, colours and keyboard."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from musrec_desktop.ui.components.track_columns import KEYS
from musrec_desktop.ui.routes import Page
from musrec_desktop.ui.widgets import theme


def test_panels_give_way_in_a_narrow_window_and_come_back(user):
    window = user.window
    widths = lambda: (window.sidebar.width(), window.now_playing.isVisible())  # noqa: E731
    roomy = widths()
    window.resize(800, 500)
    user.wait(lambda: user.table.columnWidth(KEYS.index("title")) > 200 and not widths()[1])
    assert (window.width(), window.height()) == (800, 500)
    assert window.sidebar.width() < 60
    user.press("Ctrl+U")
    assert window.queue.isVisible()
    user.press("Ctrl+U")
    window.resize(1280, 800)
    user.wait(lambda: widths() == roomy)


def test_the_smallest_window_keeps_every_page_and_title_in_sight(user):
    window, places = user.window, user.window.sidebar.pages
    window.resize(640, 480)
    user.wait(lambda: window.sidebar.width() < 60 and not places.verticalScrollBar().maximum())
    user.go("album", "", (1,))
    user.press("Ctrl+U")
    user.wait(lambda: user.page.width() < 350 and user.page.title.width() > 120)

    user.player.enqueue([1, 2])
    user.press("Ctrl+P")
    page = window.browser.own_pages[Page.NOW_PLAYING]
    user.wait(lambda: page.title.text() and page.upcoming.height() > 3 * page.upcoming.rowHeight(0))
    assert page.title.height() >= page.title.heightForWidth(page.title.width())


def test_the_wheel_scrolls_the_page_from_over_its_cards(user):
    user.window.resize(1280, 600)
    user.go("tags")
    grid, bar = user.page.above.first_grid, user.page.scroll_bar
    user.wait(lambda: grid.isVisible() and bar.maximum())
    point = grid.mapTo(user.window, QPoint(30, 30))
    QTest.wheelEvent(user.window.windowHandle(), point.toPointF(), QPoint(0, -120))
    assert bar.value() > 0


def test_typing_searches_from_cards_and_the_sidebar_and_esc_clears_it(user):
    user.go("albums")
    albums, search = user.titles(), user.window.browser.search
    for focused in (user.page.grid, user.window.sidebar.pages):
        focused.setFocus()
        for letter in "harsh":
            QTest.keyClick(user.window.windowHandle(), letter)
        user.wait(lambda: user.titles() == [one for one in albums if "Harsh" in one])
        assert (search.text(), user.page.view.summary) == ("harsh", "3 found")
        focused.setFocus()
        QTest.keyClick(user.window.windowHandle(), Qt.Key_Escape)
        user.wait(lambda: user.titles() == albums)


def test_the_chosen_colours_apply_at_once_and_after_a_restart(user, open_window, library):
    user.choose("Settings…")
    user.dialog().theme.setCurrentText("Dark")
    assert theme.is_dark()
    user.window.close()
    theme.choose("system")
    assert not theme.is_dark()
    open_window(library)
    assert theme.is_dark()


def test_the_selected_track_is_described_without_being_played(user):
    user.select("harsh song 0")
    user.choose("Show the selected track")
    panel = user.window.selected
    user.wait(lambda: "metal" in {chip.name for chip in panel.chips.widgets})
    user.select("calm song 0")
    user.wait(lambda: panel.similar.tracks.track(0).title.startswith("calm"))
    assert user.player.track is None

    user.press("Ctrl+/")
    assert ("Playback", "Love this song", "Ctrl+L") in user.dialog().table.texts.rows
    assert ("Edit", "Search", "Ctrl+F") in user.dialog().table.texts.rows


def test_space_plays_after_a_search_and_a_change_of_page(user):
    user.player.enqueue([1])
    user.press("Ctrl+F")
    user.choose("Albums")
    user.arrive("albums")
    user.press("Space")
    assert (user.player.wants_to_play, user.window.browser.search.text()) == (True, "")
    user.go("describe")
    assert user.window.focusWidget().accessibleName() == "Describe a mix"
    user.go("similar", "x", (1,))
    assert user.table.hasFocus()

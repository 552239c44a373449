"""The window's panels, colours and keyboard."""

from musrec_desktop.ui.components.track_columns import KEYS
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

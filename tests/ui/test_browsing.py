from mediafile import Image
from PySide6.QtCore import QBuffer, Qt
from PySide6.QtGui import QContextMenuEvent, QImage
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QHeaderView,
    QLabel,
    QLineEdit,
    QMenu,
    QSlider,
)

from musrec_desktop.ui.components.track_columns import KEYS
from musrec_desktop.ui.pages.registry import PAGES, SIDEBAR
from musrec_desktop.ui.routes import Page
from musrec_desktop.ui.widgets import icons
from tests.audio_files import retag, sound, write_audio


def test_search_as_you_type_then_sort_and_jump_to_the_playing_song(user):
    user.player.queue.repeat = "one"
    user.play("calm song 3")
    user.type_search("harsh -year:1990")
    user.wait(lambda: len(user.titles()) == 5)
    assert user.player.wants_to_play  # the space was typed, and did not pause
    user.table.cycle_sort(1)
    user.table.cycle_sort(1)
    user.wait(lambda: user.titles() == [f"harsh song {number}" for number in range(5, 0, -1)])
    user.type_search("zzz")
    user.wait(lambda: user.page.notice.isVisible() and "zzz" in user.page.notice.heading.text())
    user.press("Ctrl+J")
    user.wait(lambda: user.table.selected_ids() == [user.player.track.id])


def test_albums_lead_to_their_tracks_tags_and_neighbours_and_back(user):
    user.press("Ctrl+2")
    user.arrive("albums")
    user.type_search("harsh")
    user.wait(lambda: user.titles() == [f"Harsh {letter} album" for letter in "ABC"])
    grid = user.page.grid
    user.qtbot.mouseClick(
        grid.viewport(), Qt.LeftButton, pos=grid.visualRect(grid.model().index(0)).center()
    )
    user.arrive("album")
    assert user.titles() == ["harsh song 0", "harsh song 1"]
    assert {"metal", "punk"} <= {tag.name for tag in user.page.view.listing.tags}
    assert user.page.below.grid("Similar albums").cards[0].title.startswith("Harsh")
    user.window.browser.back.trigger()
    user.arrive("albums")
    assert len(user.titles()) == 3
    user.window.browser.forward.trigger()
    user.arrive("album")


def test_every_page_opens_and_every_control_has_a_name(user):
    assert set(PAGES) == set(Page)
    for kind in SIDEBAR:
        title = PAGES[kind].title
        user.choose(title)
        if page := user.window.browser.own_pages.get(kind):
            assert page.isVisible()
        else:
            user.arrive(kind)
            assert user.page.title.text() == title
    controls = [
        one
        for kind in (QAbstractButton, QAbstractItemView, QLineEdit, QSlider)
        for one in user.window.findChildren(kind)
    ]
    own = [
        one
        for one in controls
        if one.focusPolicy() != Qt.NoFocus and not isinstance(one, QHeaderView)
    ]
    assert [
        one
        for one in own
        if not (
            one.accessibleName()
            or one.parent().accessibleName()
            or (isinstance(one, QAbstractButton) and one.text())
        )
    ] == []


def test_layout_columns_queue_and_position_come_back(open_window, user, library):
    user.play("beat song 2")
    user.press("Space")
    user.player.seek(1500)
    user.table.setColumnWidth(KEYS.index("duration"), 90)
    user.table.cycle_sort(KEYS.index("year"))
    user.window.toggle_queue()
    user.window.close()
    again = open_window(library)
    assert (
        again.player.track.title,
        again.player.audio.milliseconds,
        again.player.wants_to_play,
    ) == ("beat song 2", 1500, False)
    assert (len(again.player.queue.ids), again.table.columnWidth(KEYS.index("duration"))) == (
        18,
        90,
    )
    assert again.window.queue.isVisible()
    assert again.titles()[:3] == ["beat song 0", "calm song 0", "harsh song 0"]
    again.press("Space")
    again.wait(again.playing)
    assert again.player.audio.milliseconds >= 1500
    again.player.enqueue([1])
    again.window.close()
    assert len(open_window(library).player.queue.ids) == 19


def png(colour):
    image, buffer = QImage(300, 200, QImage.Format_RGB32), QBuffer()
    image.fill(colour)
    image.save(buffer, "PNG")
    return bytes(buffer.data())


def test_covers_come_from_the_file_or_else_its_folder(open_window, library, scan, tmp_path):
    for name, picture in {"own": png(Qt.red), "broken": png(Qt.red)[:60]}.items():
        write_audio(
            tmp_path / "new" / f"{name}.mp3", sound("calm"), title=name, images=[Image(picture)]
        )
    (tmp_path / "new/Folder.PNG").write_bytes(png(Qt.blue))
    scan(library, tmp_path / "new")
    user = open_window(library)
    user.player.queue.repeat = "one"
    for title, colour in (("own", Qt.red), ("broken", Qt.blue)):
        user.play(title)
        user.wait(
            lambda colour=colour: (
                user.window.now_playing.cover.grab().toImage().pixelColor(30, 30) == colour
            )
        )


def test_other_peoples_text_stays_text(open_window, library, scan, tmp_path):
    title = "<b>R&B</b><img src=x> " + "שלום " * 80
    scan(library, write_audio(tmp_path / "a.flac", sound("calm"), title=title, genres=["<i>tag"]))
    user = open_window(library).settle()
    user.player.queue.repeat = "one"
    user.play(title.strip())
    user.wait(lambda: user.window.now_playing.chips.widgets)
    assert {
        label.textFormat() for label in user.window.findChildren(QLabel) if "<b>" in label.text()
    } == {Qt.PlainText}
    assert "&lt;i&gt;tag" in user.window.now_playing.chips.widgets[0].toolTip()
    assert "&lt;img" in user.table.tracks.index(user.titles().index(title.strip()), 1).data(
        Qt.ToolTipRole
    )
    assert user.window.minimumSizeHint().width() <= 1024
    assert user.window.minimumSizeHint().height() <= 640


def test_changes_on_disk_and_a_returning_drive_show_by_themselves(
    open_window, library, scan, tmp_path
):
    scan(library, write_audio(tmp_path / "drive/calm0.flac", sound("calm", 60)).parent)
    (tmp_path / "drive").rename(tmp_path / "away")
    user = open_window(library).settle()
    statuses = lambda: {track.status for track in user.store.snapshot.catalogue}  # noqa: E731
    assert statuses() == {"ready", "offline"}
    (tmp_path / "away").rename(tmp_path / "drive")
    user.wait(lambda: statuses() == {"ready"})
    retag(tmp_path / "drive/calm0.flac", title="retitled")
    user.wait(lambda: "retitled" in user.titles())


def test_typing_in_the_list_searches(user):
    user.select("calm song 0")
    user.qtbot.keyClick(user.table, "h")
    user.qtbot.keyClicks(user.window.focusWidget(), "arsh")
    user.wait(lambda: {title[:5] for title in user.titles()} == {"harsh"})
    assert user.window.browser.search.text() == "harsh"


def test_the_window_opens_where_it_was_left(user, open_window, library):
    user.go("artist", "calm a")
    titles = user.titles()
    user.window.close()
    assert open_window(library).titles() == titles


def test_settings_saved_by_the_first_release_are_restored(open_window, library):
    order = ["title", "year", "number", "artist", "album", "note", "genre", "plays", "duration"]
    library.set_setting("place", ["artist", "calm a"])
    library.set_setting("sorts", {"artist": ["title", True], "teachers": ["year", False]})
    library.set_setting("columns", {"hidden": ["album"], "widths": {"year": 77}, "order": order})
    user = open_window(library)
    assert user.titles() == ["calm song 1", "calm song 0"]
    header = user.table.horizontalHeader()
    sections = [header.logicalIndex(position) for position in range(header.count())]
    shown = [KEYS[section] for section in sections if not header.isSectionHidden(section)]
    assert shown == [*(key for key in order if key not in ("album", "note")), "rating"]
    assert user.table.columnWidth(KEYS.index("year")) == 77


def test_a_right_click_offers_actions_on_the_selection(user):
    user.select("calm song 0")
    viewport = user.table.viewport()
    point = viewport.rect().center()
    event = QContextMenuEvent(QContextMenuEvent.Mouse, point, viewport.mapToGlobal(point))
    QApplication.sendEvent(viewport, event)
    menu = user.dialog(QMenu)
    user.choose("Go to artist", menu)
    menu.close()
    user.arrive("artist")
    assert user.page.title.text() == "Calm A"


def test_the_icon_font_is_where_and_what_we_take_it_for(_themed):
    import qtawesome

    family, codes = icons.phosphor_font()
    assert family == qtawesome.font("ph", 16).family()
    for name in {spec.icon for spec in PAGES.values()} - {""}:
        assert chr(int(codes[name], 16)) == qtawesome.charmap(f"ph.{name}")

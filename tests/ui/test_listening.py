"""The page Your listening."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QAbstractButton

from tests.factories import by_title
from tests.history.test_statistics import play, scrobble


def test_your_listening_by_period_and_its_mixes(open_window, library):
    user = open_window(library).settle()
    page, navigator = user.window.browser.own_pages["listening"], user.window.context.navigator
    user.choose("Your listening")
    user.wait(lambda: page.notice.heading.text() == "Nothing played yet")

    tracks = by_title(library)
    for day in range(1, 4):
        scrobble(library, tracks["calm song 0"], f"2023-11-0{day} 08:00")
    play(library, tracks["calm song 2"], "2024-02-01 20:00")
    for day in range(1, 3):
        play(library, tracks["beat song 1"], f"2024-03-0{day} 20:00")
    user.store.refresh()

    def tops(period):
        user.wait(lambda: str(page.report.period) == period and page.shelves.isVisible())
        return {one.title: [card.title for card in one.cards] for one in page.shelves.shelves}

    def follow(button):
        button.click()
        user.arrive(navigator.route.page)
        titles = user.titles()
        user.choose("Back")
        return titles

    def mix(part):
        buttons = page.findChildren(QAbstractButton)
        return follow(next(one for one in buttons if one.accessibleName() == f"Make a mix: {part}"))

    assert tops("all time") == {
        "Top artists": ["Calm A", "Beat A", "Calm B"],
        "Top albums": ["Calm A album", "Beat A album", "Calm B album"],
        "Top tracks": ["calm song 0", "beat song 1", "calm song 2"],
        "Top genres": ["ambient", "techno"],
    }
    assert [number.text() for number, _ in page.figures] == ["6", "1 min", "3", "3"]
    assert page.unheard.text() == "15 tracks of your 18, or 83%"
    assert page.by_hour.bars.values.nonzero()[0].tolist() == [8, 20]
    user.qtbot.keyClick(page.taste, Qt.Key_Right)
    assert page.taste.caption == "November 2023 · ambient 100%"
    assert mix("Top tracks") == ["calm song 0", "beat song 1", "calm song 2"]
    unheard = mix("Still unheard")
    assert unheard and not {"calm song 0", "beat song 1", "calm song 2"} & set(unheard)
    assert follow(page.legend.widgets[1])[0].startswith("beat")

    last_bar = QPoint(page.over_time.width() - 5, 80)
    user.qtbot.mouseClick(page.over_time, Qt.LeftButton, pos=last_bar)
    assert tops("March 2024")["Top artists"] == ["Beat A"]
    for part in ("Over time", "Top artists", "Top albums", "Top genres"):
        assert mix(part)[0].startswith("beat")
    page.month.setFocus()
    user.press("Up")
    assert tops("February 2024")["Top tracks"] == ["calm song 2"]
    user.press("Up")
    user.wait(lambda: page.notice.heading.text() == "Nothing was played in January 2024")
    user.press("Up")
    assert tops("2024")["Top genres"] == ["techno", "ambient"]

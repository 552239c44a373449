from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel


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
    user.arrive("tracks")
    user.wait(lambda: "calm song 1" in user.titles())

    user.choose("How to search")
    assert any("bpm:150-170" in label.text() for label in user.dialog().findChildren(QLabel))

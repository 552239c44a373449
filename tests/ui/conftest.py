import gc

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QDialog, QFileDialog, QLineEdit

from musrec_desktop.ui.routes import Page, Route
from musrec_desktop.ui.widgets import theme
from musrec_desktop.ui.window import Window

PATIENCE_MS = 60_000


class User:
    """Drives a real window as a person would."""

    def __init__(self, qtbot, library):
        self.qtbot, self.window = qtbot, Window(library)
        self.store, self.player = self.window.context.store, self.window.context.player
        self.indexing = self.window.context.indexing
        self.page, self.table = self.window.browser.page, self.window.browser.page.table
        self.messages, self.errors = [], []
        self.store.message.connect(self.messages.append)
        self.store.failed.connect(self.errors.append)
        self.window.resize(1280, 800)
        self.window.show()
        self.window.activateWindow()
        self.wait(lambda: self.window.isActiveWindow() and self.store.snapshot.is_open)
        self.opening_page = self.window.context.navigator.route.page
        if self.opening_page is Page.HOME:
            self.window.context.navigator.amend(Route(Page.TRACKS))
        self.wait(lambda: self.page.view)

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(self.errors or condition()), timeout=PATIENCE_MS)
        assert not self.errors

    def wait_for_error(self):
        self.qtbot.waitUntil(lambda: bool(self.errors), timeout=PATIENCE_MS)
        self.errors.clear()
        text = self.window.errors.box.text()
        self.window.errors.box.close()
        return text

    def wait_for_model(self, condition):
        self.wait(lambda: (model := self.store.snapshot.model) and condition(model))

    def settle(self):
        self.wait(lambda: self.store.snapshot.model and self.indexing.progress is None)
        return self

    def titles(self):
        if self.page.body.isHidden():
            return [card.title for card in self.page.view.listing.cards]
        if self.page.body.currentWidget() is self.page.grid:
            return [card.title for card in self.page.grid.cards]
        if self.page.body.currentWidget() is self.page.notice:
            return []
        return [track.title for track in self.store.snapshot.catalogue.select(self.page.ids)]

    def playing(self):
        return self.player.audio.is_playing and self.player.track.title

    def go(self, page, *rest):
        self.window.context.navigator.go(Route(Page(page), *rest))
        self.arrive(page)

    def arrive(self, page):
        route = lambda: self.window.context.navigator.route  # noqa: E731
        self.wait(lambda: route().page == page and self.page.view.route == route())

    def click_row(self, view, row, *, twice=False, modifier=Qt.NoModifier):
        index = view.model().index(row, min(1, view.model().columnCount(view.rootIndex()) - 1))
        view.scrollTo(index)
        view.setFocus()
        point = view.visualRect(index).center()
        self.qtbot.mouseClick(view.viewport(), Qt.LeftButton, modifier, point)
        if twice:
            self.qtbot.mouseDClick(view.viewport(), Qt.LeftButton, modifier, point)

    def select(self, *titles):
        for number, title in enumerate(titles):
            modifier = Qt.ControlModifier if number else Qt.NoModifier
            self.click_row(self.table, self.titles().index(title), modifier=modifier)

    def play(self, title):
        self.click_row(self.table, self.titles().index(title), twice=True)
        self.wait(lambda: self.playing() == title)

    def press(self, keys):
        self.window.activateWindow()
        self.wait(self.window.isActiveWindow)
        self.qtbot.keySequence(self.window.focusWidget() or self.window, keys)

    def type_search(self, text):
        self.window.browser.set_query("")
        self.qtbot.keyClicks(self.window.browser.search, text)

    def choose(self, text, within=None):
        actions = within.actions() if within else self.window.findChildren(QAction)
        next(action for action in actions if action.text() == text).trigger()

    def choose_for_page(self, text):
        self.page.more_menu.aboutToShow.emit()
        self.choose(text, self.page.more_menu)

    def dialog(self, kind=QDialog):
        shown = lambda: [one for one in self.window.findChildren(kind) if one.isVisible()]  # noqa: E731
        self.wait(shown)
        return shown()[-1]

    def answer(self, text):
        dialog = self.dialog()
        dialog.findChild(QLineEdit).setText(text)
        dialog.accept_button.click()

    def pick_path(self, path):
        dialog = self.dialog(QFileDialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()


@pytest.fixture(scope="session")
def _themed(qapp):
    theme.install(qapp)


@pytest.fixture
def open_window(qtbot, _themed):
    users = []

    def open_on(library):
        users.append(User(qtbot, library))
        return users[-1]

    yield open_on
    for user in users:
        user.window.close()
        user.window.deleteLater()
    qtbot.wait(1)
    gc.collect()
    assert not any(user.errors for user in users)


@pytest.fixture
def user(open_window, library):
    return open_window(library).settle()

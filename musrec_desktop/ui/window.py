"""The main window, which puts the parts together."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QEvent, QSize, Qt, QTimer, Signal
from PySide6.QtGui import (
    QCloseEvent,
    QContextMenuEvent,
    QDragEnterEvent,
    QDropEvent,
    QKeyEvent,
    QKeySequence,
)
from PySide6.QtWidgets import (
    QAbstractButton,
    QMainWindow,
    QMenu,
    QStackedWidget,
)

from musrec_desktop.core.settings import Setting
from musrec_desktop.core.snapshot import Health, health
from musrec_desktop.files import path_of_uri
from musrec_desktop.library.database import Library
from musrec_desktop.ui.actions.all import Actions
from musrec_desktop.ui.desktop.notifications import TrackNotifier
from musrec_desktop.ui.desktop.tray import Tray
from musrec_desktop.ui.error_reports import ErrorReporter
from musrec_desktop.ui.listings.home import has_history
from musrec_desktop.ui.menus import WindowActions, build_menus
from musrec_desktop.ui.pages.listing_page import ListingPage
from musrec_desktop.ui.pages.registry import PAGES, restored_route, saved_route
from musrec_desktop.ui.panels.browser import Browser
from musrec_desktop.ui.panels.mini_player import MINI_PLAYER_KEYS, MiniPlayer
from musrec_desktop.ui.panels.player_bar import PlayerBar
from musrec_desktop.ui.panels.queue_panel import QueuePanel
from musrec_desktop.ui.panels.sidebar import Sidebar
from musrec_desktop.ui.panels.track_panel import TrackPanel
from musrec_desktop.ui.panels.welcome import Welcome
from musrec_desktop.ui.panels.workspace import (
    NOTHING_PLAYING,
    NOTHING_SELECTED,
    SidePanel,
    Workspace,
)
from musrec_desktop.ui.routes import Page, Route
from musrec_desktop.ui.state.context import Context
from musrec_desktop.ui.state.dragging import DraggedTracks, DropTarget, has_tracks
from musrec_desktop.ui.widgets import icons, theme
from musrec_desktop.ui.widgets.controls import action, icon_button, is_typing
from musrec_desktop.ui.widgets.layouts import boxed, column, rule
from musrec_desktop.ui.widgets.properties import set_properties
from musrec_desktop.ui.widgets.toast import Toast

_FRAME = QSize(8, 40)  # room for a title bar, whose size is unknown until the window shows


class Window(QMainWindow):
    closed = Signal()  # Qt would not quit by itself if the window was hidden

    def __init__(self, library: Library) -> None:
        super().__init__()
        set_properties(
            self, windowTitle="musrec", windowIcon=icons.application_icon(), acceptDrops=True
        )
        self.context = context = Context(library, self)
        self.errors = ErrorReporter(self, library.path)
        self.all_actions = Actions(context)
        if route := restored_route(context.store.settings.get("place", [])):
            context.navigator.amend(route)
        else:
            context.store.changed.connect(self._open_home)
        self._apply_theme()
        self._make_panels(context, self.all_actions)
        self._lay_out()
        self.toast = Toast(self)
        self.mini_player: MiniPlayer | None = None
        self._to_mini_player = action(
            self, "Mini player", self.show_mini_player, "arrows-in-simple", [MINI_PLAYER_KEYS]
        )
        self.tray = Tray(
            self, context.store.settings, context.player, self.all_actions.playback,
            self.bring_forward, [self._to_mini_player, action(self, "Quit", self.close)],
        )  # fmt: skip
        self._notifier = TrackNotifier(context.store, context.player, self.tray)
        build_menus(self.menuBar(), context, self.all_actions, self._own_actions())
        self.all_actions.playback.nothing_queued.connect(self.browser.page.play_button.click)
        self.browser.page.table.ratings.rated.connect(self.all_actions.history.rate)
        self.browser.page.table.track_selected.connect(context.indexing.prioritise)
        for cover in (self.player_bar.cover, self.now_playing.cover):
            cover.on_click(self.toggle_now_playing, "Show the playing song large")
        DropTarget(self._panel, self._enqueue, self._panel.show_queue_for)
        DropTarget(self._panel.tabs.tabBar(), self._enqueue, lambda _: self._panel.show_queue())
        DropTarget(self.player_bar, self._enqueue)
        context.navigator.moved.connect(self._on_moved)
        context.store.changed.connect(self._on_library_changed)
        context.store.message.connect(self.toast.say)
        context.store.failed.connect(self.errors.report)
        context.store.settings.changed.connect(lambda _: self._apply_theme())
        context.player.track_changed.connect(self._show_playing)
        self.browser.page.table.track_selected.connect(self.selected.show_track)

    def jump_to_playing(self) -> None:
        if track := self.context.player.track:
            self.browser.reveal(track.id)

    def toggle_queue(self) -> None:
        shows_queue = self.queue.isVisible()
        self.workspace.show_panel()
        self._panel.tabs.setCurrentWidget(self.now_playing if shows_queue else self.queue)

    def show_selected(self) -> None:
        self.workspace.show_panel()
        self._panel.tabs.setCurrentWidget(self.selected)

    def toggle_now_playing(self) -> None:
        navigator = self.context.navigator
        if navigator.route.page is Page.NOW_PLAYING:
            navigator.step(-1)
        else:
            navigator.go(Route(Page.NOW_PLAYING))

    def show_mini_player(self) -> None:
        """Show the mini player in place of the window, which returns when that is closed."""
        if not self.mini_player:
            context, actions = self.context, self.all_actions.playback
            self.mini_player = MiniPlayer(context.store, context.covers, context.player, actions)
            self.mini_player.closed.connect(self.show)
            self.destroyed.connect(self.mini_player.deleteLater)
        self.mini_player.show()
        self.mini_player.activateWindow()
        self.hide()

    def bring_forward(self) -> None:
        if self.mini_player:
            self.mini_player.close()
        self.show()
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.raise_()
        self.activateWindow()

    def event(self, event: QEvent) -> bool:
        """Space plays and pauses, except on a button that was reached with the keyboard."""
        is_space = isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Space
        is_offer = event.type() == QEvent.Type.ShortcutOverride
        if is_space and is_offer and isinstance(self.focusWidget(), QAbstractButton):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.browser.escape()
        elif is_typing(event) and self.browser.isVisible():
            self.browser.type_on(event.text())

    def changeEvent(self, event: QEvent) -> None:
        # On activation, catch up with what the command line may have changed.
        activated = event.type() == QEvent.Type.ActivationChange and self.isActiveWindow()
        if activated and self.context.store.snapshot.is_open:
            self.context.store.settings.reload()
            self.context.store.refresh()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if not self.all_actions.tags.pop_up_menu(event.globalPos()):
            self.all_actions.selection.pop_up_menu(event.globalPos())

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        has_files = any(url.isLocalFile() for url in event.mimeData().urls())
        if not has_tracks(event) and (has_files or event.mimeData().hasImage()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        if self.all_actions.covers.drop(event.mimeData(), event.position().toPoint()):
            return
        urls = [url for url in event.mimeData().urls() if url.isLocalFile()]
        self.all_actions.files.open_paths(
            [Path(path_of_uri(bytes(url.toEncoded().data()).decode())) for url in urls]
        )

    def closeEvent(self, event: QCloseEvent) -> None:
        self._remember_layout()
        if self.mini_player:
            self.mini_player.blockSignals(True)  # or it would bring the window back
            self.mini_player.close()
        self.tray.hide()
        self._notifier.close()
        self.context.close()
        self.closed.emit()

    def save_now(self) -> None:
        """Store the layout and the playing position, and wait until all is written."""
        self._remember_layout()
        self.context.player.save()
        self.context.store.writer.wait()

    def _remember_layout(self) -> None:
        geometry = bytes(self.saveGeometry().toBase64().data()).decode()
        layout = {
            "geometry": geometry,
            "widths": self.workspace.widths,
            "panel": self._panel.tabs.currentIndex(),
        }
        if self._screens.currentWidget() is not self.welcome:
            self.context.store.settings.remember("window", layout)
        self.context.store.settings.remember("place", saved_route(self.context.navigator.route))

    def _make_panels(self, context: Context, actions: Actions) -> None:
        store, covers, player = context.store, context.covers, context.player
        radio, navigator = context.radio, context.navigator
        listing_page = ListingPage(
            store,
            covers,
            player,
            radio,
            navigator,
            actions.playlists,
            actions.smart_playlists,
            actions.tags,
            actions.describe,
        )
        listing_page.page_actions = {
            Page.ALBUM: actions.covers.entries,
            Page.ARTIST: actions.artists.entries,
            Page.ALBUM_ARTIST: actions.artists.entries,
        }
        own_pages = {
            page: spec.widget(context, actions) for page, spec in PAGES.items() if spec.widget
        }
        self.sidebar = Sidebar(
            store, navigator, context.indexing, context.online, actions.playlists
        )
        self.browser = Browser(store, navigator, listing_page, own_pages)
        track_panel = partial(TrackPanel, store, covers, player, radio, navigator, actions.tags)
        self.now_playing, self.selected = (
            track_panel(NOTHING_PLAYING),
            track_panel(NOTHING_SELECTED),
        )
        self.queue = QueuePanel(store, covers, player, radio, actions.playlists)
        self.player_bar = PlayerBar(store, covers, player, actions.playback)
        self.welcome = Welcome(actions.files.add_folder)

    def _own_actions(self) -> WindowActions:
        make, browser = partial(action, self), self.browser
        columns, sorts = QMenu("Columns", self), QMenu("Sort by", self)
        columns.aboutToShow.connect(partial(browser.page.table.fill_column_menu, columns))
        sorts.aboutToShow.connect(partial(browser.page.table.fill_sort_menu, sorts))
        browser.page.sort_button.setMenu(sorts)
        jump = make("Jump to the playing song", self.jump_to_playing, "", ["Ctrl+J"])
        find = [QKeySequence.StandardKey.Find]
        return WindowActions(
            pause_analysis=self.sidebar.activity.pause,
            pause_fetching=self.sidebar.fetching.pause,
            search=make("Search", browser.focus_search, "magnifying-glass", find),
            navigation=[browser.back, browser.forward, jump],
            panels=[
                make("Now playing", self.toggle_now_playing, "arrows-out-simple", ["Ctrl+P"]),
                self._to_mini_player,
                make("Switch between song and queue", self.toggle_queue, "queue", ["Ctrl+U"]),
                make("Show the selected track", self.show_selected, "", ["Ctrl+Shift+U"]),
                self.workspace.panel_toggle,
            ],
            table=[browser.page.columns_toggle, columns.menuAction(), sorts.menuAction()],
        )

    def _lay_out(self) -> None:
        saved = self.context.store.settings.get("window", {})
        self._panel = SidePanel(self.now_playing, self.queue, self.selected)
        self._panel.tabs.setCurrentIndex(saved.get("panel", 0))
        widths = saved.get("widths", [176, 700, 330])
        self.workspace = Workspace(self.sidebar, self.browser, self._panel, widths)
        self.browser.top.addWidget(icon_button(self.workspace.panel_toggle))
        main = column(self.workspace, rule(), self.player_bar, spacing=0)
        main.setStretch(0, 1)
        self._screens = QStackedWidget()
        self._screens.addWidget(boxed(main))
        self._screens.addWidget(self.welcome)
        self.setCentralWidget(self._screens)
        self.resize(QSize(1280, 800).boundedTo(self.screen().availableSize() - _FRAME))
        self.restoreGeometry(QByteArray.fromBase64(saved.get("geometry", "").encode()))
        self._show_screen()

    def _show_screen(self) -> None:
        is_new = not self.context.store.snapshot.roots
        if is_new != (self._screens.currentWidget() is self.welcome):
            self._screens.setCurrentIndex(int(is_new))
            if is_new:  # a first painting is slow, so it is done before the scan needs the cores
                QTimer.singleShot(0, self, self.workspace.grab)
            (self.welcome.choose if is_new else self.browser.page).setFocus()

    def _on_library_changed(self) -> None:
        self._show_screen()
        self._show_playing()
        self.context.store.ask(health, self._show_health, purpose=self)

    def _show_health(self, found: Health) -> None:
        self.sidebar.show_problem_count(found.problems)
        self.browser.warning.show_text(found.warning and f"{found.warning} See Problems.")

    def _open_home(self) -> None:
        """Go to Home when the library opens, if it has history and the user has not navigated."""
        self.context.store.changed.disconnect(self._open_home)
        navigator = self.context.navigator
        has_moved = navigator.can_step(-1) or self.browser.search.text()
        if not has_moved and has_history(self.context.store.snapshot.catalogue):
            navigator.amend(Route(Page.HOME))
            self.browser.own_pages[Page.HOME].setFocus()

    def _enqueue(self, tracks: DraggedTracks) -> None:
        self.all_actions.selection.enqueue(tracks.ids)

    def _on_moved(self) -> None:
        self.workspace.give_page_room(self.context.navigator.route.page is Page.NOW_PLAYING)

    def _apply_theme(self) -> None:
        theme.choose(self.context.store.settings.get(Setting.THEME))

    def _show_playing(self) -> None:
        track = self.context.player.track
        self.now_playing.show_track(track)
        self.setWindowTitle(
            f"{track.headline.replace('[*]', '[*][*]')} - musrec" if track else "musrec"
        )

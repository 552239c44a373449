"""The menu bar, which lists every action with its shortcut."""

from functools import partial
from typing import NamedTuple

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QMessageBox

from musrec_desktop.core.settings import Setting
from musrec_desktop.playlists.smart import SmartPlaylist
from musrec_desktop.recommend.method_names import METHODS
from musrec_desktop.ui.actions.all import Actions
from musrec_desktop.ui.actions.selection import Section
from musrec_desktop.ui.dialogs.ask_query import ask_limit
from musrec_desktop.ui.dialogs.blind_test import BlindTestDialog
from musrec_desktop.ui.dialogs.help import SearchHelp, ShortcutsDialog
from musrec_desktop.ui.dialogs.settings import SettingsDialog
from musrec_desktop.ui.dialogs.tag_service import TagServiceDialog
from musrec_desktop.ui.pages.registry import PAGES, SIDEBAR
from musrec_desktop.ui.routes import Route
from musrec_desktop.ui.state.context import Context
from musrec_desktop.ui.widgets.controls import action

_Standard = QKeySequence.StandardKey
_ABOUT = """<b>musrec</b> is a player and recommender for your own music.<p>It is free software
under the GNU GPL, version 3 or later, and builds on Ben Horsburgh's 2013 thesis and on the work of
van den Oord, Dieleman and Schrauwen."""


class WindowActions(NamedTuple):
    """The actions that belong to the window's own panels."""

    pause_analysis: QAction
    pause_fetching: QAction
    search: QAction
    navigation: list[QAction]
    panels: list[QAction]
    table: list[QAction]


MenuEntries = list[list[QAction]]


def build_menus(bar: QMenuBar, context: Context, actions: Actions, own: WindowActions) -> None:
    playback = actions.playback
    menus: dict[str, MenuEntries] = {
        "&File": _file_menu(context, actions, own),
        "&Edit": _edit_menu(context, actions, own),
        "&View": [own.navigation, _page_actions(context), own.panels, own.table],
        "&Playback": [
            [playback.play, playback.previous, playback.next],
            [playback.rewind, playback.fast_forward],
            [playback.love, playback.ban],
            [playback.shuffle, playback.repeat],
            [playback.stop_after, playback.sleep_timer.menuAction()],
            [playback.louder, playback.quieter, playback.mute, playback.equaliser],
        ],
        "&Track": list(actions.selection.groups.values()),
        "&Discover": _discover_menu(context, actions),
        "&Help": _help_menu(context, bar),
    }
    for title, sections in menus.items():
        menu = bar.addMenu(title)
        for section in sections:
            menu.addActions(section)
            menu.addSeparator()


def _file_menu(context: Context, actions: Actions, own: WindowActions) -> MenuEntries:
    window, files, make = context.window, actions.files, partial(action, context.window)

    def fetch_tags() -> None:
        TagServiceDialog(window, context.store, context.online).open()

    new_playlist = partial(actions.playlists.ask_to_create, [])
    return [
        [
            make("Add a folder…", files.add_folder, "folder-open", [_Standard.Open]),
            make("Look for changes", context.indexing.rescan, "arrow-clockwise", ["F5"]),
            own.pause_analysis,
        ],
        [
            make("New playlist…", new_playlist, "", [_Standard.New]),
            make(
                "New smart playlist…", partial(actions.smart_playlists.ask_to_edit, SmartPlaylist())
            ),
            make("Import a playlist…", files.import_playlist),
            make("Import history…", actions.history.ask_to_import),
        ],
        [make("Fetch tags online…", fetch_tags, "globe"), own.pause_fetching],
        [make("Import tags…", files.import_tags), make("Export tags…", files.export_tags)],
        [make("Quit", window.close, "", ["Ctrl+Q", "Ctrl+W"])],
    ]


def _edit_menu(context: Context, actions: Actions, own: WindowActions) -> MenuEntries:
    edits, make = context.edits, partial(action, context.window)
    undo = make("Undo", edits.undo, "", [_Standard.Undo])
    redo = make("Redo", edits.redo, "", [_Standard.Redo])

    def show_names() -> None:
        for choice, verb, name in (undo, "Undo", edits.undo_name), (redo, "Redo", edits.redo_name):
            choice.setText(f"{verb} {name}".strip())
            choice.setEnabled(bool(name))

    def open_settings() -> None:
        SettingsDialog(
            context.window,
            context.store,
            edits,
            context.indexing,
            context.online,
            context.player.audio,
            context.serving,
        ).open()

    edits.changed.connect(show_names)
    show_names()
    return [
        [undo, redo, make("Undo writing to files", actions.metadata.undo_writing)],
        [own.search],
        [make("Settings…", open_settings, "gear", ["Ctrl+,"])],
    ]


def _page_actions(context: Context) -> list[QAction]:
    return [
        action(
            context.window,
            PAGES[page].title,
            partial(context.navigator.go, Route(page)),
            PAGES[page].icon,
            [f"Ctrl+{number}"] if number < 10 else [],
        )
        for number, page in enumerate(SIDEBAR)
    ]


def _discover_menu(context: Context, actions: Actions) -> MenuEntries:
    window, settings, make = context.window, context.store.settings, partial(action, context.window)
    takes_over: QAction = make(
        "Radio takes over when the queue ends",
        lambda: settings.set(Setting.RADIO_TAKES_OVER, takes_over.isChecked()),
        checkable=True,
    )
    method_menu = QMenu("Recommend by", window)
    methods = QActionGroup(method_menu)
    for method, title in METHODS.items():
        choice = make(title, partial(settings.set, Setting.METHOD, method), checkable=True)
        choice.setData(method)
        method_menu.addAction(methods.addAction(choice))

    def show_settings() -> None:
        takes_over.setChecked(settings.get(Setting.RADIO_TAKES_OVER))
        for choice in methods.actions():
            choice.setChecked(choice.data() == settings.get(Setting.METHOD))

    def open_blind_test() -> None:
        BlindTestDialog(window, context.store, context.player).open()

    def limit_radio() -> None:
        if station := context.radio.station:
            ask_limit(window, context.store, station.options.only, context.radio.limit)
        else:
            context.store.message.emit("Start a radio first")

    describe = partial(actions.describe.describe, "")
    settings.changed.connect(lambda _: show_settings())
    show_settings()
    return [
        [make("Describe a mix", describe, "magic-wand", ["Ctrl+D"])],
        actions.selection.groups[Section.DISCOVER],
        [
            takes_over,
            make("Limit the radio…", limit_radio),
            make("Stop the radio", context.radio.stop),
        ],
        [method_menu.menuAction(), make("Blind test…", open_blind_test)],
    ]


def _help_menu(context: Context, bar: QMenuBar) -> MenuEntries:
    window, make = context.window, partial(action, context.window)
    shortcuts = partial(ShortcutsDialog, window, bar)
    return [
        [
            make("How to search", lambda: SearchHelp(window).show(), "question", ["F1"]),
            make("Keyboard shortcuts", lambda: shortcuts().open(), "keyboard", ["Ctrl+/"]),
        ],
        [make("About musrec", lambda: QMessageBox.about(window, "About musrec", _ABOUT))],
    ]

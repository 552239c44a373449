"""The menu bar, which lists every command with its shortcut."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QMessageBox

from musrec_desktop.recommend.method_names import METHODS
from musrec_desktop.service.places import Route
from musrec_desktop.ui.actions import playlist_editing
from musrec_desktop.ui.actions.tagging import undo_writing
from musrec_desktop.ui.dialogs.blind_test import BlindTestDialog
from musrec_desktop.ui.dialogs.settings import SettingsDialog
from musrec_desktop.ui.dialogs.tag_service import TagServiceDialog
from musrec_desktop.ui.panels.sidebar import PLACES
from musrec_desktop.ui.state.radio import TAKES_OVER
from musrec_desktop.ui.widgets.controls import action

if TYPE_CHECKING:
    from musrec_desktop.ui.window import Window

_Standard = QKeySequence.StandardKey
_ABOUT = """<b>musrec</b> is a player and recommender for your own music.<p>It is free software
under the GNU GPL, version 3 or later, and builds on Ben Horsburgh's 2013 thesis and on the work of
van den Oord, Dieleman and Schrauwen."""


def build_menus(window: "Window") -> None:
    context = window.context
    files = window.files
    playback = window.playback
    browser = window.browser
    store, make = context.store, partial(action, window)
    undo = make("Undo", context.edits.undo, "", [_Standard.Undo])
    redo = make("Redo", context.edits.redo, "", [_Standard.Redo])

    def name_undo_and_redo() -> None:
        for choice, verb, name in [
            (undo, "Undo", context.edits.undo_name),
            (redo, "Redo", context.edits.redo_name),
        ]:
            choice.setText(f"{verb} {name}".strip())
            choice.setEnabled(bool(name))

    context.edits.changed.connect(name_undo_and_redo)
    name_undo_and_redo()
    columns = QMenu("Columns", window)
    columns.aboutToShow.connect(partial(browser.page.table.fill_column_menu, columns))
    sorts = QMenu("Sort by", window)
    browser.page.table.fill_sort_menu(sorts)
    places = [
        make(
            title,
            partial(context.navigator.go, Route(kind)),
            icon,
            [f"Ctrl+{number}"] if number < 10 else [],
        )
        for number, (kind, title, icon) in enumerate(PLACES, 1)
    ]
    takes_over: QAction = make(
        "Radio takes over when the queue ends",
        lambda: store.settings.set(TAKES_OVER, takes_over.isChecked()),
        checkable=True,
    )
    takes_over.setChecked(store.settings.get(TAKES_OVER, False))
    store.settings.changed.connect(
        lambda: takes_over.setChecked(store.settings.get(TAKES_OVER, False))
    )
    menus: dict[str, list[list[QAction]]] = {
        "&File": [
            [
                make("Add a folder…", files.add_folder, "folder-open", [_Standard.Open]),
                make("Look for changes", context.indexing.rescan, "arrow-clockwise", ["F5"]),
                window.sidebar.activity.pause,
            ],
            [
                make(
                    "New playlist…",
                    partial(playlist_editing.ask_to_create, context, []),
                    "",
                    [_Standard.New],
                ),
                make("Import a playlist…", files.import_playlist),
            ],
            [
                make("Fetch tags online…", lambda: TagServiceDialog(context).open(), "globe"),
                window.sidebar.fetching.pause,
            ],
            [make("Import tags…", files.import_tags), make("Export tags…", files.export_tags)],
            [make("Quit", window.close, "", ["Ctrl+Q", "Ctrl+W"])],
        ],
        "&Edit": [
            [undo, redo, make("Undo writing genres", partial(undo_writing, context))],
            [make("Search", browser.focus_search, "magnifying-glass", [_Standard.Find])],
            [make("Settings…", lambda: SettingsDialog(context).open(), "gear", ["Ctrl+,"])],
        ],
        "&View": [
            [
                browser.back,
                browser.forward,
                make("Jump to the playing song", window.jump_to_playing, "", ["Ctrl+J"]),
            ],
            places,
            [make("Switch between song and queue", window.toggle_queue, "queue", ["Ctrl+U"])],
            [columns.menuAction(), sorts.menuAction()],
        ],
        "&Playback": [
            [playback.play, playback.previous, playback.next, playback.rewind, playback.wind],
            [playback.love, playback.ban],
            [playback.shuffle, playback.repeat],
            [playback.louder, playback.quieter, playback.mute],
        ],
        "&Track": list(window.selection.groups.values()),
        "&Discover": [
            window.selection.groups["discover"],
            [takes_over, make("Stop the radio", context.radio.stop)],
            [
                _method_menu(window).menuAction(),
                make("Blind test…", lambda: BlindTestDialog(context).open()),
            ],
        ],
        "&Help": [
            [make("About musrec", lambda: QMessageBox.about(window, "About musrec", _ABOUT))]
        ],
    }
    for title, groups in menus.items():
        menu = window.menuBar().addMenu(title)
        for group in groups:
            menu.addActions(group)
            menu.addSeparator()


def _method_menu(window: "Window") -> QMenu:
    store, menu = window.context.store, QMenu("Recommend by", window)
    group = QActionGroup(menu)
    for method, title in METHODS.items():
        choice = action(
            window, title, partial(store.settings.set, "method", method), checkable=True
        )
        choice.setData(method)
        menu.addAction(group.addAction(choice))

    def show_method() -> None:
        for choice in group.actions():
            choice.setChecked(choice.data() == store.method)

    menu.aboutToShow.connect(show_method)
    return menu

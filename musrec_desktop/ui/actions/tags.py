"""Browsing, adding, judging and hiding tags, and writing them to files."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QPoint

from musrec_desktop.core import tag_edits
from musrec_desktop.mixes.stations import Station
from musrec_desktop.tags.guide_matching import Namesake
from musrec_desktop.tags.normalising import tag_name
from musrec_desktop.text import counted
from musrec_desktop.ui.actions.selection import Section, SelectionActions
from musrec_desktop.ui.dialogs.ask_text import ask_text
from musrec_desktop.ui.routes import Page, Route
from musrec_desktop.ui.state.context import Context
from musrec_desktop.ui.widgets.controls import popup_menu


class TagActions:
    def __init__(self, context: Context, selection: SelectionActions) -> None:
        self._window, self._store, self._edits = context.window, context.store, context.edits
        self._navigator, self._radio = context.navigator, context.radio
        self._indexing, self._say = context.indexing, context.store.message.emit
        self._selection = selection
        selection.add(Section.TAGS, "Add a tag…", self.ask_to_add, "tag", ["Ctrl+T"])
        selection.add(Section.TAGS, "Accept inferred tags", self.accept_inferred)
        selection.add(Section.TAGS, "Write genres to files…", self._write_genres)

    def browse(self, name: str) -> None:
        self._navigator.go(Route(Page.TAG, name))

    def show_examples(self, name: str, track_id: int) -> None:
        self._navigator.go(Route(Page.TAG_EXAMPLES, name, (track_id,)))

    def start_radio(self, name: str) -> None:
        self._radio.start(Station(name, tag=name))

    def ask_to_add(self, ids: Sequence[int]) -> None:
        def add(name: str) -> None:
            self._edits.make(
                "add tag",
                tag_edits.label(ids, name, accepted=True),
                lambda _: self._say(f"Tagged {counted(len(ids), 'track')} “{name}”"),
            )

        title = f"Add a tag to {counted(len(ids), 'track')}"
        names = list(self._store.snapshot.vocabulary.values())
        ask_text(self._window, title, "Add", add, choices=names)

    def judge(self, ids: Sequence[int], name: str, accepted: bool) -> None:
        edit = tag_edits.label(ids, name, accepted=accepted)
        self._edits.make("add tag" if accepted else "reject tag", edit)

    def accept_inferred(self, ids: Sequence[int]) -> None:
        self._store.ask(
            partial(tag_edits.inferred_labels, track_ids=ids),
            lambda labels: self._edits.make(
                "accept tags",
                tag_edits.set_labels(labels),
                lambda _: self._say(f"Accepted {counted(len(labels), 'tag')}"),
            ),
        )

    def mark_namesake(self, namesake: Namesake, track_id: int, is_namesake: bool) -> None:
        edit = tag_edits.mark_namesake(namesake, track_id, is_namesake=is_namesake)
        self._edits.make("ignore the guide" if is_namesake else "use the guide", edit)

    def ask_to_rename(self, *names: str) -> None:
        """Ask for the name that these tags get. That of another tag merges them into it."""

        def rename(new: str) -> None:
            self._edits.make(
                "rename tag",
                tag_edits.rename(names, new),
                lambda _: self._say(f"Renamed to “{new}”"),
            )
            if self._navigator.route.page is Page.TAG and self._navigator.route.name in names:
                self._navigator.go(Route(Page.TAG, tag_name(new).name))

        what = f"“{names[0]}”" if len(names) == 1 else counted(len(names), "tag")
        choices = list(self._store.snapshot.vocabulary.values())
        title = f"Rename {what}, or merge into another tag"
        ask_text(self._window, title, "Rename", rename, text=names[0], choices=choices)

    def pop_up_menu(self, point: QPoint) -> bool:
        """Open the context menu of the selected tags' cards. Returns whether there are any."""
        cards = self._selection.cards()
        if names := [card.route.name for card in cards if card.route.page is Page.TAG]:
            menu = popup_menu(self._window)
            menu.addAction("Rename or merge…", partial(self.ask_to_rename, *names))
            if len(names) == 1:
                menu.addAction("Hide this tag everywhere", partial(self.hide, names[0]))
            menu.popup(point)
        return bool(names)

    def hide(self, name: str) -> None:
        self._edits.make(
            "hide tag",
            tag_edits.set_hidden(name, True),
            lambda _: self._say(f"“{name}” is hidden. Settings lists hidden tags."),
        )

    # The dialog loads mutagen and mediafile, which would add 6% to the window's start.
    def _write_genres(self, ids: list[int]) -> None:
        from musrec_desktop.ui.dialogs.write_genres import WriteGenresDialog

        WriteGenresDialog(self._window, self._store, self._indexing, ids).open()

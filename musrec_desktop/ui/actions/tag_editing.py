"""The owner's changes to tags, each of which can be undone."""

from collections.abc import Sequence
from functools import partial

from musrec_desktop.service import tag_edits
from musrec_desktop.service.snapshot import Snapshot
from musrec_desktop.tags.user_labels import UserLabel
from musrec_desktop.text import counted
from musrec_desktop.ui.dialogs.ask_text import ask_text
from musrec_desktop.ui.state.context import Context


def ask_to_add(context: Context, ids: Sequence[int]) -> None:
    def add(name: str) -> None:
        context.edits.make(
            "add tag",
            tag_edits.label([UserLabel(track_id, name, True) for track_id in ids]),
            lambda _: context.store.message.emit(f"Tagged {counted(len(ids), 'track')} “{name}”"),
        )

    title = f"Add a tag to {counted(len(ids), 'track')}"
    names = list(context.store.snapshot.vocabulary.values())
    ask_text(context.window, title, "Add", add, choices=names)


def judge(context: Context, ids: Sequence[int], name: str, accepted: bool) -> None:
    user_labels = [UserLabel(track_id, name, accepted) for track_id in ids]
    context.edits.make("add tag" if accepted else "reject tag", tag_edits.label(user_labels))


def accept_inferred(context: Context, ids: Sequence[int]) -> None:
    def accept(user_labels: list[UserLabel]) -> None:
        context.edits.make(
            "accept tags",
            tag_edits.label(user_labels),
            lambda _: context.store.message.emit(f"Accepted {counted(len(user_labels), 'tag')}"),
        )

    context.store.ask(partial(_likely_labels, ids=ids), accept)


def set_hidden(context: Context, name: str, hidden: bool) -> None:
    def tell(_: None) -> None:
        if hidden:
            context.store.message.emit(f"“{name}” is hidden. Settings lists hidden tags.")

    context.edits.make(
        "hide tag" if hidden else "show tag", tag_edits.set_hidden(name, hidden), tell
    )


def _likely_labels(snapshot: Snapshot, ids: Sequence[int]) -> list[UserLabel]:
    if not (model := snapshot.model):
        return []
    return [
        UserLabel(int(model.ids[row]), name, True)
        for row in model.rows_of(ids)
        for name in model.likely_tags(row)
    ]

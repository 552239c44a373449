"""Banning tracks, and saying so."""

from musrec_desktop.history.listening import toggle_opinion
from musrec_desktop.library.fields import Opinion
from musrec_desktop.text import counted
from musrec_desktop.ui.state.context import Context


def toggle_ban(context: Context, track_ids: list[int]) -> None:
    first = context.store.snapshot.catalogue.get(track_ids[0])
    name = f"“{first.title}”" if first and len(track_ids) == 1 else counted(len(track_ids), "track")

    def say(is_banned: bool) -> None:
        banned = f"Banned {name} from mixes and queues. Undo lifts the ban."
        context.store.message.emit(banned if is_banned else f"Lifted the ban on {name}.")

    context.edits.make("ban", toggle_opinion(track_ids, Opinion.BANNED), say)

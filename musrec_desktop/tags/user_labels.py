"""The owner's say on tags, which outranks every other source."""

from collections.abc import Iterable
from typing import NamedTuple

from musrec_desktop.errors import UserError
from musrec_desktop.library.database import Library
from musrec_desktop.library.revisions import mark_changed
from musrec_desktop.library.stand_ins import precedence
from musrec_desktop.tags.normalising import MAX_TAG_LENGTH, tag_name


class UserLabel(NamedTuple):
    track_id: int
    name: str
    accepted: bool | None  # None withdraws the owner's say


def set_user_labels(library: Library, user_labels: Iterable[UserLabel]) -> list[UserLabel]:
    """Returns the verdicts that undo these."""
    undoing = []
    with library.writing() as db:
        for track_id, text, accepted in user_labels:
            key, name = tag_name(text)
            if not 0 < len(name) <= MAX_TAG_LENGTH:
                raise UserError(f"A tag must have from 1 to {MAX_TAG_LENGTH} characters")
            where, place = "WHERE track_id = ? AND key = ?", [track_id, key]
            earlier = library.value(f"SELECT accepted FROM owner_tags {where}", place)
            undoing.append(UserLabel(track_id, name, earlier))
            db.execute(f"DELETE FROM owner_tags {where}", place)
            if accepted is not None:
                db.execute(
                    "INSERT INTO owner_tags SELECT id, ?, ?, ? FROM tracks WHERE id = ?",
                    [key, name, accepted, track_id],
                )
        mark_changed(library, {label.track_id for label in undoing})
    return undoing[::-1]


def set_hidden(library: Library, text: str, hidden: bool) -> None:
    tag = tag_name(text)
    with library.writing() as db:
        db.execute("DELETE FROM hidden_tags WHERE key = ?", [tag.key])
        if hidden:
            db.execute("INSERT INTO hidden_tags VALUES (?, ?)", tag)


def hidden_names(library: Library) -> list[str]:
    return [name for (name,) in library.rows("SELECT name FROM hidden_tags ORDER BY name")]


def labels_by_track(library: Library) -> dict[int, dict[str, tuple[str, bool]]]:
    """By track and tag key: the tag's name, and whether the owner gave or rejected it.

    A stand-in has the labels of its missing tracks too, where it has none of its own for that tag.
    """
    linked = (
        "SELECT stand_in_id, key, name, accepted FROM owner_tags JOIN stand_ins AS link "
        f"USING (track_id) ORDER BY {precedence('accepted')}"
    )
    found: dict[int, dict[str, tuple[str, bool]]] = {}
    for query in ("SELECT * FROM owner_tags", linked):
        for track_id, key, name, accepted in library.rows(query):
            found.setdefault(track_id, {}).setdefault(key, (name, bool(accepted)))
    return found

"""Tags that the owner has renamed, or merged into others."""

from collections.abc import Collection, Mapping

from musrec_desktop.errors import UserError
from musrec_desktop.library.database import Library
from musrec_desktop.tags.normalising import MAX_TAG_LENGTH, TagName, tag_name

Renames = Mapping[str, str | None]  # new names by old key; None for a tag that has its own again


def renamed_tags(library: Library) -> dict[str, TagName]:
    """The tag that stands for each renamed one, by the old key."""
    return {key: tag_name(name) for key, name in library.rows("SELECT * FROM renamed_tags")}


def renaming(library: Library, old_keys: Collection[str], new: str) -> Renames:
    """The changes that rename tags, and those merged into them. Raises UserError for a bad name."""
    new_key, name = tag_name(new)
    if not 0 < len(name) <= MAX_TAG_LENGTH:
        raise UserError(f"A tag must have from 1 to {MAX_TAG_LENGTH} characters")
    merged = [key for key, tag in renamed_tags(library).items() if tag.key in old_keys]
    renames: dict[str, str | None] = dict.fromkeys([*old_keys, *merged], name)
    return renames | {new_key: name if new_key in old_keys else None}


def set_renames(library: Library, renames: Renames) -> Renames:
    """Returns the changes that undo these."""
    with library.writing() as db:
        before = dict(library.rows("SELECT * FROM renamed_tags"))
        db.conn.executemany("DELETE FROM renamed_tags WHERE key = ?", zip(renames))
        rows = [rename for rename in renames.items() if rename[1]]
        db.conn.executemany("INSERT INTO renamed_tags VALUES (?, ?)", rows)
    return {key: before.get(key) for key in renames}

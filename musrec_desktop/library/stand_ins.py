"""Links from missing or hidden tracks to their stand-ins, and reading through those links.

History stays on the track that it was made on. A stand-in shows it beside its own.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from musrec_desktop.library.database import IN_IDS, Library

NEARLY_WHOLE = 0.8  # a track that covers this share of another counts as all of it


class Link(NamedTuple):
    """A link from a missing track to a stand-in. An image that was cut up has one for each part."""

    track_id: int
    stand_in_id: int
    position: int = 0  # among the track's links
    covers_from: float = 0.0  # the share of the stand-in that the track covers
    covers_to: float = 1.0

    @property
    def is_part(self) -> bool:
        """Whether the track is only a part of its stand-in, as a song is of an uncut image."""
        return self.covers_to - self.covers_from < 1


class Substitution(NamedTuple):
    """Consecutive entries of a list of tracks, and the tracks that are shown in their place."""

    stored: tuple[int, ...]
    shown: tuple[int, ...]


IS_HIDDEN = "EXISTS (SELECT 1 FROM hidden_duplicates AS hidden WHERE hidden.track_id = tracks.id)"
# A track is listed if it is present, unless it is hidden or offline and another stands in for it.
IS_LISTED = f"""(presence = 'present' AND NOT {IS_HIDDEN} OR presence IN ('present', 'offline')
    AND NOT EXISTS (SELECT 1 FROM stand_ins WHERE stand_ins.track_id = tracks.id))"""


def precedence(value: str) -> str:
    """An ORDER BY for a stand-in's links that puts first the one whose `value` counts.

    That is the newest track's that covers all of the stand-in, or else the greatest of a part.
    """
    return f"iif(covers_to - covers_from < 1, 0, link.track_id) DESC, {value} DESC"


def combined_history(links: str = "1") -> str:
    """A query for each stand-in's history columns, combined with those of its missing tracks.

    Plays add up. Where they disagree on an opinion or a rating, the stand-in's own stands.
    A chosen cover counts only if it is of the same album.
    `links` is a condition on `link`, which chooses the links to follow.
    """
    sources = (
        "FROM stand_ins AS link JOIN tracks AS source ON source.id = link.track_id "
        f"WHERE link.stand_in_id = own.id AND {links}"
    )

    def added(column: str) -> str:
        # Parts lie side by side, so each adds up only with the longer tracks that hold it.
        covering = f"""{sources}
            AND (part.covers_from + part.covers_to) / 2 BETWEEN link.covers_from AND link.covers_to
            AND link.covers_to - link.covers_from
                > {NEARLY_WHOLE} * (part.covers_to - part.covers_from)"""
        most = f"max((SELECT total(source.{column}) {covering}))"
        parts = "FROM stand_ins AS part WHERE part.stand_in_id = own.id"
        return f"own.{column} + CAST((SELECT {most} {parts}) AS INTEGER) AS {column}"

    def extreme(function: str, column: str, value: str = "") -> str:
        linked = f"(SELECT {function}({value or f'source.{column}'}) {sources})"
        return f"{function}(own.{column}, coalesce({linked}, own.{column})) AS {column}"

    def said(value: str) -> str:
        return f"(SELECT {value} {sources} AND {value} NOT NULL ORDER BY {precedence(value)})"

    return f"""
    SELECT own.id, own.rating, own.file_plays, {added("plays")}, {added("skips")},
        {extreme("max", "imported_plays", "max(source.imported_plays, source.file_plays)")},
        {extreme("max", "imported_skips")}, {extreme("max", "imported_love")},
        {extreme("max", "liked_at")}, {extreme("min", "added_at")},
        {extreme("max", "last_played", "min(source.last_played, strftime('%s') + 0)")},
        coalesce(own.own_opinion, {said("source.own_opinion")}) AS own_opinion,
        coalesce(own.own_rating, {said("source.own_rating")}) AS own_rating,
        coalesce(
            own.cover_id, (SELECT max(source.cover_id) {sources} AND source.album = own.album)
        ) AS cover_id,
        coalesce(
            own.imported_rating, {said("source.imported_rating")},
            iif(own.rating, NULL, {said("nullif(source.rating, 0)")})
        ) AS imported_rating
    FROM tracks AS own WHERE EXISTS (SELECT 1 {sources})"""


def has_links(library: Library) -> bool:
    return bool(library.value("SELECT 1 FROM stand_ins"))


def links_from(library: Library, track_ids: Iterable[int]) -> dict[int, list[Link]]:
    """The links from each of these tracks that has any, in playing order."""
    found = defaultdict(list)
    if has_links(library):
        query = f"SELECT * FROM stand_ins WHERE track_id {IN_IDS} ORDER BY track_id, position"
        for row in library.rows(query, [json.dumps(list(map(int, track_ids)))]):
            found[row[0]].append(Link._make(row))
    return dict(found)


def links_to(library: Library, stand_in_id: int) -> list[Link]:
    """The links from the missing tracks that this one stands in for, oldest track first."""
    query = (
        "SELECT stand_ins.* FROM stand_ins JOIN tracks ON id = track_id "
        "WHERE stand_in_id = ? ORDER BY track_id"
    )
    return list(map(Link._make, library.rows(query, [stand_in_id])))


def final_links(library: Library, track_ids: Iterable[int]) -> dict[int, list[Link]]:
    """As `links_from`, but following on from any stand-in that has a stand-in itself."""
    return _followed(library, links_from(library, track_ids), final_links)


def links_to_heirs(library: Library, track_ids: Iterable[int]) -> dict[int, list[Link]]:
    """For the forgotten ones among these tracks, links to the tracks that hold their history."""
    query = "SELECT value FROM json_each(?) WHERE value NOT IN (SELECT id FROM tracks)"
    forgotten = library.rows(query, [json.dumps(list(set(map(int, track_ids))))]).fetchall()
    return _followed(library, links_from(library, [one for (one,) in forgotten]), links_to_heirs)


def _followed(
    library: Library,
    found: dict[int, list[Link]],
    follow: Callable[[Library, set[int]], dict[int, list[Link]]],
) -> dict[int, list[Link]]:
    """The links, each replaced by those that `follow` finds from its stand-in, if it finds any."""
    if not found:
        return found
    onward = follow(library, {link.stand_in_id for own in found.values() for link in own})
    return {
        track_id: [last for link in links for last in onward.get(link.stand_in_id, [link])]
        for track_id, links in found.items()
    }


def first_stand_ins(library: Library, track_ids: Sequence[int]) -> Sequence[int]:
    """The ids with each missing track's replaced by that of its first stand-in."""
    links = final_links(library, set(track_ids)) if has_links(library) else {}
    if not links:
        return track_ids
    return [links[one][0].stand_in_id if one in links else one for one in track_ids]


def with_stand_ins(library: Library, track_ids: Sequence[int]) -> tuple[int, ...]:
    """A list of tracks as it is shown and played, with stand-ins in place of missing ones."""
    if not (links := final_links(library, track_ids)):
        return tuple(track_ids)
    return tuple(one for entry in substitutions(track_ids, links) for one in entry.shown)


def substitutions(track_ids: Iterable[int], links: dict[int, list[Link]]) -> Iterator[Substitution]:
    """Split a list of tracks into substitutions. Consecutive parts of one stand-in make one."""
    parts = Substitution((), ())
    for track_id in track_ids:
        own = links.get(track_id) or [Link(track_id, track_id)]
        shown = tuple(link.stand_in_id for link in own)
        if own[0].is_part and shown == parts.shown and track_id not in parts.stored:
            parts = Substitution((*parts.stored, track_id), shown)
            continue
        if parts.stored:
            yield parts
        parts = Substitution((track_id,), shown) if own[0].is_part else Substitution((), ())
        if not parts.stored:
            yield Substitution((track_id,), shown)
    if parts.stored:
        yield parts

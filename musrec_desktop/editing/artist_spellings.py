"""Working out which spellings are one artist, wherever the library or the artist guide shows it."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping
from functools import partial
from itertools import product
from typing import NamedTuple

from musrec_desktop.library.corrections import show_corrections
from musrec_desktop.library.database import Library
from musrec_desktop.library.namesakes import NO_ID, mark_namesakes
from musrec_desktop.library.spellings import Spelling, Spellings, all_spellings, names_in
from musrec_desktop.metadata.names import artist_key, given_name_first, has_article, is_somebody
from musrec_desktop.online.lookups import forget_artists
from musrec_desktop.tags.guide import find_artist, name_key
from musrec_desktop.text import fold

SpellingChanges = Mapping[str, Spelling | None]  # None removes one

_FIRST_OF_NAME = re.compile(r"\s*[(\[]1[)\]]$")  # as in "Bob Dylan [1]"; 2 would be a namesake
_MAX_COMMON_LETTERS = 3
_CREDITS = "artist_lines, artist_names, album_artist, album_artist_names"


class ArtistNames(NamedTuple):
    """The artists and album artists that the library shows."""

    track_counts: Counter[str]
    mbids: dict[str, set[str]]  # of those whose files give any
    albums: dict[str, set[str]]

    def are_namesakes(self, names: list[str]) -> bool:
        """Whether MusicBrainz ids show that two of these names are different artists."""
        known = [self.mbids[name] for name in names if name in self.mbids]
        return len(known) > 1 and not set.intersection(*known)

    def meet(self, first: str, second: str) -> bool:
        """Whether the two names have an album or a MusicBrainz id in common."""
        return any(of.get(first, set()) & of.get(second, set()) for of in (self.albums, self.mbids))


class _Form(NamedTuple):
    name: str  # as a credit spells it
    usual: str
    in_guide: str


def artist_names(library: Library) -> ArtistNames:
    found = ArtistNames(Counter(), defaultdict(set), defaultdict(set))
    fields = f"album, artist_mbid, {_CREDITS}"
    query = f"SELECT count(*), {fields} FROM tracks GROUP BY {fields}"
    for count, album, mbid, *credits in library.rows(query):
        for name in set(filter(is_somebody, names_in("\n".join(credits)))):
            found.track_counts[name] += count
            if album:
                found.albums[name].add(album)
        if mbid and len(names := names_in(credits[1] or credits[0])) == len(mbid.split()):
            for name, own in zip(names, mbid.split(), strict=True):
                if own != NO_ID:
                    found.mbids[name].add(own)
    return found


def unify_artists(library: Library) -> None:
    """Show each artist in one spelling, unless the owner has said otherwise, and mark namesakes."""
    names, stored = artist_names(library), all_spellings(library)
    chosen = {spelling.name for spelling in stored.values() if spelling.is_chosen}
    merges: dict[str, str] = {}
    for group in _by_artist(names, names.track_counts.keys() - stored.keys()):
        spelt = [name for name, _, _ in group]
        if not names.are_namesakes(spelt):
            best, usual, in_guide = max(
                group, key=lambda one: _merit(one[0], one[1], names, chosen)
            )
            shown = best if best in chosen else (len(group) > 1 and in_guide) or usual
            merges |= {name: shown for name in spelt if name != shown and name not in chosen}
    # Tracks that are new since a spelling was stored do not show its name yet.
    unapplied = {one for one in names.track_counts if one in stored and stored[one].name != one}
    if merges or unapplied:
        with library.writing():
            stored = all_spellings(library)  # the owner may have chosen some meanwhile
            merges = {name: shown for name, shown in merges.items() if name not in stored}
            changes = {one: stored.get(one) for one in unapplied}
            set_spellings(library, changes | merging(stored, merges, is_chosen=False))
    tell_namesakes_apart(library)


def tell_namesakes_apart(library: Library) -> None:
    """Mark namesakes, and drop what was fetched for a name that now means other artists."""
    mark_namesakes(library, partial(forget_artists, library))


def merging(
    stored: Spellings, merges: Mapping[str, str], *, is_chosen: bool
) -> dict[str, Spelling | None]:
    """The changes that show each of these names, and all its other spellings, as another."""
    changes: dict[str, Spelling | None] = {
        name: None for name in merges.values() if name in stored and stored[name].name != name
    }
    for text, old in stored.items():
        if old.name in merges:
            changes[text] = Spelling(merges[old.name], is_chosen or old.is_chosen)
    return changes | {name: Spelling(shown, is_chosen) for name, shown in merges.items()}


def set_spellings(library: Library, changes: SpellingChanges) -> SpellingChanges:
    """Store spellings, and show them on the tracks. Returns the changes that undo this."""
    if not changes:
        return {}
    with library.writing() as db:
        stored = all_spellings(library)
        db.conn.executemany("DELETE FROM artist_spellings WHERE spelling = ?", zip(changes))
        db.conn.executemany(
            "INSERT INTO artist_spellings VALUES (?, ?, ?)",
            [(text, *spelling) for text, spelling in changes.items() if spelling],
        )
        shown = {*changes, *(stored[text].name for text in changes if text in stored)}
        show_corrections(
            library, [one for ids in tracks_crediting(library, shown).values() for one in ids]
        )
    return {text: stored.get(text) for text in changes}


def tracks_crediting(library: Library, names: Container[str]) -> dict[str, list[int]]:
    """The ids of the tracks that show each of these names, as their artist or album artist."""
    by_credit = defaultdict(list)
    joined = _CREDITS.replace(",", " || char(10) ||")
    for track_id, credit in library.rows(f"SELECT id, {joined} FROM tracks"):
        by_credit[credit].append(track_id)
    found: dict[str, list[int]] = defaultdict(list)
    for credit, ids in by_credit.items():
        for name in set(names_in(credit)):
            if name in names:
                found[name] += ids
    return found


def is_common_name(name: str) -> bool:
    """Whether it is one plain word or a few letters, as many artists' names are."""
    return name.isascii() and (name.isalpha() or len(name_key(name)) <= _MAX_COMMON_LETTERS)


def _by_artist(names: ArtistNames, spellings: Iterable[str]) -> list[list[_Form]]:
    """The spellings in groups, each of which looks like one artist."""
    keys = {artist_key(name) for name in names.track_counts if "," not in name}
    groups = defaultdict(list)
    for name in spellings:
        usual = _usual_form(name, keys)
        in_guide = _guides_spelling(usual)
        key = artist_key(usual) if " " in artist_key(usual) else fold(usual)  # The Bill is not Bill
        groups[fold(in_guide) or key].append(_Form(name, usual, in_guide))
    for key in [key for key in groups if f"the {key}" in groups]:
        pairs = product(groups[key], groups[f"the {key}"])
        if any(names.meet(one.name, other.name) for one, other in pairs):
            groups[key] += groups.pop(f"the {key}")
    return list(groups.values())


def _usual_form(name: str, keys: Container[str]) -> str:
    """The name without a "[1]" and with the given name first, if that is a known artist's."""
    plain = _FIRST_OF_NAME.sub("", name)
    if (plain == name and "," not in name) or _guides_spelling(name):
        return name
    for form in (given_name_first(plain), plain):
        if artist_key(form) in keys or _guides_spelling(form):
            return form
    return name


def _guides_spelling(name: str) -> str:
    """The guide's name for the artist, if it differs at most in case, accents and punctuation."""
    if not (entry := find_artist(name)) or name_key(entry.name) != name_key(name):
        return ""
    if " " not in artist_key(name) and has_article(name) != has_article(entry.name):
        # "Clash" and "The Pixies" are common slips, but The Sorrow and The Low are other bands.
        is_well_known = bool(entry.similar)
        if not is_well_known or not (has_article(entry.name) or entry.name.endswith("s")):
            return ""
    is_doubtful = is_common_name(name) or is_common_name(entry.name)  # as "Bob" beside "B.o.B"
    return "" if is_doubtful and artist_key(name) != artist_key(entry.name) else entry.name


def _merit(name: str, usual: str, names: ArtistNames, chosen: Container[str]) -> tuple[object, ...]:
    """A key by which the best of an artist's spellings is the greatest."""
    has_capitals = not usual.islower() and not usual.isupper()
    starts_with_the = usual.lower().startswith("the ")
    return (
        name in chosen,
        has_capitals,
        starts_with_the,
        name == usual,
        names.track_counts[name],
        name,
    )

"""Artists that look like one, though nothing shows it for certain, and spellings of one genre."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from musrec_desktop.editing.artist_spellings import (
    ArtistNames,
    artist_names,
    is_common_name,
    tracks_crediting,
)
from musrec_desktop.editing.tidying.proposals import Proposal
from musrec_desktop.library.database import Library
from musrec_desktop.library.missing import FROM_TRACKS
from musrec_desktop.library.spellings import all_spellings
from musrec_desktop.library.stand_ins import IS_LISTED
from musrec_desktop.tags.guide import find_artist, name_key
from musrec_desktop.tags.guide_matching import same_artist
from musrec_desktop.tags.normalising import tag_name
from musrec_desktop.text import counted

_Found = Iterator[tuple[list[str], str, bool]]  # names, why they look like one, and if it is sure

_NOTE = re.compile(r"(?<=\S)\s*[(\[]([^()\[\]]+)[)\]]$")  # as in "Nirvana [US]"
_MIN_LETTERS_FOR_TYPO = 8  # shorter names that differ by a letter are mostly two artists
_MAX_ACRONYM_LETTERS = 4


def artist_proposals(library: Library) -> list[Proposal]:
    """Proposals to merge. A name is in one at most, and none that the owner split off is in any."""
    names = artist_names(library)
    free = set(names.track_counts) - all_spellings(library).keys()
    found = []
    for find in (_punctuated, _in_guide, _noted, _mistyped):
        for group, reason, is_sure in find(sorted(free)):
            if free.issuperset(group) and not names.are_namesakes(group):
                free.difference_update(group)
                found.append((sorted(group, key=lambda one: _merit(one, names)), reason, is_sure))
    ids = tracks_crediting(library, names.track_counts.keys() - free) if found else {}
    return [
        Proposal(
            "\n".join(["artists", *sorted(group)]),
            " · ".join(group),
            reason,
            f"Merge as “{group[0]}”",
            [one for name in group for one in ids[name]],
            is_sure,
            artists=dict.fromkeys(group[1:], group[0]),
        )
        for group, reason, is_sure in sorted(found, key=lambda one: name_key(one[0][0]))
    ]


def genre_proposals(library: Library) -> list[Proposal]:
    ids: dict[str, list[int]] = defaultdict(list)
    query = (
        f"SELECT genre_lines, group_concat(tracks.id) {FROM_TRACKS} WHERE {IS_LISTED} GROUP BY 1"
    )
    for lines, joined_ids in library.rows(query):
        for genre in lines.splitlines():
            ids[genre] += map(int, joined_ids.split(","))
    found = []
    for group in _sharing(list(ids), lambda genre: [tag_name(genre).key]):
        best, *others = sorted(group, key=lambda one: (not _has_capitals(one), -len(ids[one])))
        changing = [one for genre in others for one in ids[genre]]
        found.append(
            Proposal(
                f"genre\n{tag_name(best).key}",
                " · ".join([best, *others]),
                f"{counted(len(changing), 'track')} to change",
                f"Spell it “{best}”",
                changing,
                genres=dict.fromkeys(others, best),
            )
        )
    return found


def _punctuated(names: list[str]) -> _Found:
    for group in _sharing(names, lambda name: [name_key(name)]):
        yield group, "Punctuation or “The” differs", not any(map(is_common_name, group))


def _in_guide(names: list[str]) -> _Found:
    def entry(name: str) -> list[str]:
        return [found.name] if not _NOTE.search(name) and (found := same_artist(name)) else []

    for group in _sharing(names, entry):
        yield group, "One artist in the guide", not any(map(is_common_name, group))


def _noted(names: list[str]) -> _Found:
    """A name with and without a note, unless the note marks a namesake, as "(2)" does."""
    for group in _sharing(names, lambda name: [name_key(_NOTE.sub("", name))]):
        notes = [note for name in group if (note := _NOTE.search(name))]
        if len(notes) == 1 and not notes[0][1].isdigit():
            noted = notes[0].string
            if same_artist(noted) or not find_artist(_NOTE.sub("", noted)):
                yield group, "One has a note in brackets", False


def _mistyped(names: list[str]) -> _Found:
    """Names that a letter too many, too few or out of place sets apart."""

    def less_a_letter(name: str) -> set[str]:
        key = name_key(name)
        if len(key) < _MIN_LETTERS_FOR_TYPO or not key.isalpha() or _NOTE.search(name):
            return set()
        return {key, *(key[:at] + key[at + 1 :] for at in range(1, len(key)))}

    for group in _sharing(names, less_a_letter):
        if len(group) == 2 and not all(map(find_artist, group)):
            yield group, "A letter differs", False


def _sharing(names: list[str], keys_of: Callable[[str], Iterable[str]]) -> list[list[str]]:
    """The groups of names that have a key in common."""
    groups = defaultdict(list)
    for name in names:
        for key in keys_of(name):
            groups[key].append(name)
    return sorted(group for group in groups.values() if len(group) > 1)


def _merit(name: str, names: ArtistNames) -> tuple[object, ...]:
    """A key by which the name to keep comes first: the guide's, or else the most used."""
    entry = find_artist(name)
    is_guides = entry is not None and name_key(entry.name) == name_key(name)
    return bool(_NOTE.search(name)), not is_guides, -names.track_counts[name], name


def _has_capitals(genre: str) -> bool:
    return not genre.islower() and (not genre.isupper() or len(genre) <= _MAX_ACRONYM_LETTERS)

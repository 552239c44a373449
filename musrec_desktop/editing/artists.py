"""The owner's merging and splitting of artists."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from musrec_desktop.editing.artist_spellings import (
    SpellingChanges,
    merging,
    set_spellings,
    tell_namesakes_apart,
)
from musrec_desktop.editing.correcting import set_values
from musrec_desktop.errors import UserError
from musrec_desktop.library.browse.artists import artists
from musrec_desktop.library.browse.groups import TrackGroup
from musrec_desktop.library.corrections import Corrections, Values
from musrec_desktop.library.database import Library
from musrec_desktop.library.fields import Track
from musrec_desktop.library.namesakes import NO_ID, OWNERS_ID, credits_in
from musrec_desktop.library.search.catalogue import Catalogue
from musrec_desktop.library.spellings import Spelling, all_spellings, names_in, respelt_credit
from musrec_desktop.library.undo import Edit, reversible
from musrec_desktop.metadata.editable import EDITABLE
from musrec_desktop.metadata.names import artist_key


class ArtistPart(NamedTuple):
    """An artist's tracks from one album, under one spelling."""

    spelling: str  # as in their files
    album: str
    track_ids: list[int]


class _Changes(NamedTuple):
    spellings: SpellingChanges
    corrections: Corrections


def merge(catalogue: Catalogue, groups: Sequence[TrackGroup], typed_name: str) -> Edit[None]:
    """An edit that makes these artists one, of this name. Raises UserError for a bad name."""
    name = EDITABLE["album_artist"].parse(typed_name)
    if names_in(name) != [name]:
        raise UserError(f"“{name}” is not one artist's name")
    selected = {one for group in groups for one in group.ids}
    # A name that an artist outside the selection has too can change only on the selected tracks.
    shared = {artist_key(one.name) for one in artists(catalogue) if selected.isdisjoint(one.ids)}
    largest_first = sorted(groups, key=lambda group: -len(group.ids))
    own_tracks = [(artist_key(one.name), catalogue.select(one.ids)) for one in largest_first]
    mbids = (_mbid(track, key) for key, tracks in own_tracks for track in tracks)
    mbid = next((one for one in mbids if one and not one.startswith(OWNERS_ID)), "")
    merges, corrections = dict[str, str](), dict[int, Values]()
    for key, tracks in own_tracks:
        for track in tracks:
            credited = names_in(f"{track.artist_lines}\n{track.artist_names}\n{track.album_artist}")
            renames = {one: name for one in credited if artist_key(one) == key and one != name}
            values = _with_mbid(track, key, mbid) if _mbid(track, key) not in ("", mbid) else {}
            if key in shared:
                values |= _renamed(track, renames)
            else:
                merges |= renames
            if values:
                corrections[track.id] = values

    def edit(library: Library) -> _Changes:
        return _Changes(merging(all_spellings(library), merges, is_chosen=True), corrections)

    return lambda library: reversible(_apply, edit(library))(library)


def artist_parts(catalogue: Catalogue, group: TrackGroup) -> list[ArtistPart]:
    """The parts into which an artist can be split."""
    parts, key = defaultdict(list), artist_key(group.name)
    for track in catalogue.select(group.ids):
        shown = names_in(track.artist_lines)
        pairs = zip(shown, names_in(track.artist_as_spelt) or shown, strict=False)
        spelling = next((spelt for name, spelt in pairs if artist_key(name) == key), group.name)
        parts[spelling, track.album].append(track.id)
    return [ArtistPart(*names, ids) for names, ids in sorted(parts.items())]


def split(catalogue: Catalogue, group: TrackGroup, leaving: Iterable[ArtistPart]) -> Edit[None]:
    """An edit that makes these parts another artist: under their own spelling, or a namesake."""
    key, leaving = artist_key(group.name), list(leaving)
    staying = {part.spelling for part in artist_parts(catalogue, group) if part not in leaving}
    whole = {part.spelling for part in leaving} - staying - {group.name}
    namesakes = [
        one
        for part in leaving
        if staying and (part.spelling not in whole or artist_key(part.spelling) == key)
        for one in part.track_ids
    ]
    mbid = f"{OWNERS_ID}{min(namesakes, default=0)}"
    corrections = {track.id: _with_mbid(track, key, mbid) for track in catalogue.select(namesakes)}
    return reversible(_apply, _Changes({one: Spelling(one, True) for one in whole}, corrections))


def _apply(library: Library, changes: _Changes) -> _Changes:
    with library.writing():
        corrections = set_values(library, changes.corrections)
        spellings = set_spellings(library, changes.spellings)
        tell_namesakes_apart(library)
    return _Changes(spellings, corrections)


def _mbids(track: Track) -> list[tuple[str, str]]:
    """The key and id of each of the track's artists."""
    credits = credits_in(track.artist_lines, track.artist_names, track.artist_mbid, "", [])
    return [(artist_key(credit.name), credit.mbid) for credit in credits]


def _mbid(track: Track, key: str) -> str:
    return dict(_mbids(track)).get(key, "")


def _with_mbid(track: Track, key: str, mbid: str) -> dict[str, str]:
    """The correction that gives one of the track's artists this id."""
    mbids = [(mbid if own_key == key else own) or NO_ID for own_key, own in _mbids(track)]
    return {"artist_mbid": "\n".join(mbids)}


def _renamed(track: Track, renames: dict[str, str]) -> dict[str, str]:
    """The corrections that rename artists on one track."""
    spellings = {old: Spelling(new, True) for old, new in renames.items()}
    credits = {field: getattr(track, field) for field in ("artist_lines", "album_artist")}
    changed = {field: respelt_credit(old, spellings) for field, old in credits.items()}
    return {field: new for field, new in changed.items() if new != credits[field]}

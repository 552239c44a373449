"""A track's known tags: its file's genres, imports, services and the owner, merged."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from itertools import chain
from typing import NamedTuple

from musrec_desktop.library.database import Library
from musrec_desktop.library.fields import Track
from musrec_desktop.tags.claims import Claims, KnownTags, Origin, keys_of_artist
from musrec_desktop.tags.kinds import TagKind, tag_kind
from musrec_desktop.tags.normalising import TagName, clean_tags, tag_name
from musrec_desktop.tags.renaming import renamed_tags
from musrec_desktop.tags.sources import IMPORTED, tag_sets_of
from musrec_desktop.tags.targets import Scope, TagTarget, targets_of
from musrec_desktop.tags.user_labels import labels_by_track

FILE = "file"
OWNER = "owner"
FULL_WEIGHT = 100.0
# What listeners say of an album or artist is less sure to hold for one of its tracks.
_SCOPE_SHARE: Mapping[Scope, float] = {"song": 1.0, "album": 0.75, "artist": 0.6}
TRACKS_AT_A_TIME = 2500  # for `known_of_all`, whose memory grows with them


class Tag(NamedTuple):
    key: str
    name: str
    weight: float  # 0 to 100
    source: str
    scope: Scope = "song"
    doubted: bool = False  # the track has none of the sound that goes with it
    artist: str = ""  # whose song, album or name an import or a service tagged

    @property
    def kind(self) -> TagKind:
        """The tag's kind. A word that is new to musrec is a genre if a file gives it as one."""
        kind = tag_kind(self.key)
        return "genre" if kind == "other" and self.source == FILE else kind


def weight_share(source: str, scope: Scope) -> float:
    """How much of the weight that a source gives reaches a track."""
    return 1.0 if source == IMPORTED else _SCOPE_SHARE[scope]


class TagMerger:
    """Reads known tags. Make a new one to see the owner's changes."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._own_genres = own_genres(library)
        self.hidden: set[str] = {key for (key,) in library.rows("SELECT key FROM hidden_tags")}
        self.renamed = renamed_tags(library)
        self._rejected: dict[int, set[str]] = defaultdict(set)
        self._accepted: dict[int, list[TagName]] = defaultdict(list)
        for track_id, labels in labels_by_track(library).items():
            for key, (name, accepted) in labels.items():
                tag = self.renamed.get(key, TagName(key, name))
                if not accepted:
                    self._rejected[track_id].add(tag.key)
                elif tag not in self._accepted[track_id]:
                    self._accepted[track_id].append(tag)

    def known(self, track: Track) -> list[Tag]:
        """A track's tags, strongest first. For each, the owner's or the strongest source stands."""
        names, _, origins, *entries = self.known_of_all([track])
        return [
            Tag(key, text, weight, source, scope, artist=artist)
            for name, origin, weight in zip(*(part.tolist() for part in entries), strict=True)
            for (key, text), (source, scope, artist) in [(names[name], origins[origin])]
        ]

    def user_labels(self, track_id: int) -> list[tuple[str, bool]]:
        """The keys that the owner gave this track or rejected for it, and which."""
        given = [(tag.key, True) for tag in self._accepted.get(track_id, ())]
        return given + [(key, False) for key in self._rejected.get(track_id, ())]

    def unwanted(self, track_id: int) -> set[str]:
        """Keys that the owner has hidden everywhere or rejected for this track."""
        return self.hidden | self._rejected[track_id] if track_id in self._rejected else self.hidden

    def genres(self, track: Track) -> tuple[TagName, ...]:
        """The file's own genres. One that musrec wrote is no evidence; the one it replaced is."""
        lines = self._own_genres.get((track.id, track.genre_lines), track.genre_lines)
        return _genres(lines, track.artist)

    def known_of_all(self, tracks: Sequence[Track]) -> KnownTags:
        claims, targets = Claims(self.renamed), list(map(targets_of, tracks))
        keys = {target: target.key for target in dict.fromkeys(chain(*targets))}
        by_key = tag_sets_of(self._library, list(keys.values()))

        @cache
        def certain(source: str, tags: tuple[TagName, ...]) -> list[int]:
            weights = dict.fromkeys(tags, FULL_WEIGHT)
            return [claims.add(Origin(source), weights, 1)] if tags else []

        @cache
        def stored(target: TagTarget) -> list[int]:
            scope, artist, _ = target
            return [
                claims.add(Origin(source, scope, artist), weights, weight_share(source, scope))
                for source, weights in by_key[keys[target]].items()
            ]

        sets = [
            certain(OWNER, tuple(self._accepted.get(track.id, ())))
            + certain(FILE, self.genres(track))
            + [number for target in own if keys[target] in by_key for number in stored(target)]
            for track, own in zip(tracks, targets, strict=True)
        ]
        rejected = {
            row: self._rejected[track.id]
            for row, track in enumerate(tracks)
            if track.id in self._rejected
        }
        return claims.strongest(sets, self.hidden, rejected)


@lru_cache(maxsize=20_000)
def _genres(lines: str, artist: str) -> tuple[TagName, ...]:
    own_name = keys_of_artist(artist)
    genres = [genre for genre in lines.splitlines() if tag_name(genre).key not in own_name]
    return tuple(tag for genre in genres for tag in clean_tags(genre))


def own_genres(library: Library, track_id: int | None = None) -> dict[tuple[int, str], str]:
    """By track and the genre that musrec chose: the genre lines that the file had of its own."""
    which = "" if track_id is None else f"AND track_id = {track_id:d}"
    rows = library.rows(
        "SELECT track_id, json_extract(written, '$.genre[0]'), own_genres FROM file_writes "
        f"WHERE own_genres IS NOT NULL {which}"
    )
    return {(owner, genre): own_lines for owner, genre, own_lines in rows}

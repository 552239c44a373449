"""A track's known tags: its file's genres, imports, services and the owner, merged."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache, partial
from operator import attrgetter
from typing import NamedTuple

from musrec_desktop.library.database import Library
from musrec_desktop.library.fields import Track
from musrec_desktop.library.file_writes import own_genres
from musrec_desktop.tags.kinds import TagKind, tag_kind
from musrec_desktop.tags.normalising import clean_tags, tag_name
from musrec_desktop.tags.sources import IMPORTED, read_tag_sets
from musrec_desktop.tags.targets import Scope, TagTarget, targets_of

FILE = "file"
OWNER = "owner"
FULL_WEIGHT = 100.0
# What listeners say of an album or artist is less sure to hold for one of its tracks.
_SCOPE_SHARE: Mapping[Scope, float] = {"song": 1.0, "album": 0.75, "artist": 0.6}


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
        """A word that is new to musrec is taken for a genre if a file gives it as one."""
        kind = tag_kind(self.key)
        return "genre" if kind == "other" and self.source == FILE else kind


def weight_share(source: str, scope: Scope) -> float:
    """How much of the weight that a source gives reaches a track."""
    return 1.0 if source == IMPORTED else _SCOPE_SHARE[scope]


class TagMerger:
    """Reads known tags, remembering what tracks share. Make a new one to see changes."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._own_genres = own_genres(library)
        self._of_target = lru_cache(maxsize=20_000)(self._read_target)
        self._of_targets = lru_cache(maxsize=5000)(self._merge_targets)
        self.hidden: set[str] = {key for (key,) in library.rows("SELECT key FROM hidden_tags")}
        self._rejected: dict[int, set[str]] = defaultdict(set)
        self._accepted: dict[int, list[Tag]] = defaultdict(list)
        for track_id, key, name, accepted in library.rows("SELECT * FROM owner_tags"):
            if accepted:
                self._accepted[track_id].append(Tag(key, name, FULL_WEIGHT, OWNER))
            else:
                self._rejected[track_id].add(key)

    def known(self, track: Track) -> list[Tag]:
        """Strongest first. Of several sources for one tag the strongest stands, or the owner."""
        claims, wider = self._claims(track)
        return self._wanted(claims + self._of_targets(*wider), self.unwanted(track.id))

    def known_in_parts(self, track: Track) -> tuple[list[Tag], tuple[TagTarget, ...]]:
        """Its own tags, and the targets for `shared`. `known` has the stronger of each in both."""
        if track.id in self._rejected:
            return self.known(track), ()
        claims, wider = self._claims(track)
        return self._wanted(claims, self.hidden), wider

    def shared(self, targets: tuple[TagTarget, ...]) -> list[Tag]:
        """The tags that a track has from its album and artists."""
        return [tag for tag in self._of_targets(*targets) if tag.key not in self.hidden]

    def user_labels(self, track_id: int) -> list[tuple[str, bool]]:
        """The keys that the owner gave this track or rejected for it, and which."""
        given = [(tag.key, True) for tag in self._accepted.get(track_id, ())]
        return given + [(key, False) for key in self._rejected.get(track_id, ())]

    def unwanted(self, track_id: int) -> set[str]:
        """Keys that the owner has hidden everywhere or rejected for this track."""
        return self.hidden | self._rejected[track_id] if track_id in self._rejected else self.hidden

    def _claims(self, track: Track) -> tuple[list[Tag], tuple[TagTarget, ...]]:
        """Those for the track itself, and its wider targets."""
        claims = [*self._accepted.get(track.id, ()), *self.genres(track)]
        wider = []
        for target in targets_of(track):
            if target.scope == "song":
                claims += self._read_target(target)
            else:
                wider.append(target)
        return claims, tuple(wider)

    @staticmethod
    def _wanted(claims: list[Tag], unwanted: set[str]) -> list[Tag]:
        merged = _strongest(claims)
        for key in unwanted.intersection(merged):
            del merged[key]
        return list(merged.values())

    def _merge_targets(self, *targets: TagTarget) -> list[Tag]:
        return list(_strongest([tag for one in targets for tag in self._of_target(one)]).values())

    def _read_target(self, target: TagTarget) -> list[Tag]:
        tags = []
        scope, artist, _ = target
        for source, weights in read_tag_sets(self._library, target.key).items():
            share, own_name = weight_share(source, scope), _own_name(artist)
            tags += [
                _as_tag((key, name, weight * share, source, scope, False, artist))
                for text, weight in weights.items()
                for whole_key, key, name in _spelt_out(text)
                if weight and whole_key not in own_name
            ]
        return tags

    def genres(self, track: Track) -> Iterator[Tag]:
        """A genre that musrec wrote is no evidence; the one that it replaced still is."""
        lines = self._own_genres.get((track.id, track.genre_lines), track.genre_lines)
        for genre in lines.splitlines():
            if tag_name(genre).key not in _own_name(track.artist):
                yield from (Tag(key, name, FULL_WEIGHT, FILE) for key, name in clean_tags(genre))


_as_tag = partial(tuple.__new__, Tag)  # three times as fast as calling Tag


def _strongest(claims: list[Tag]) -> dict[str, Tag]:
    """By key, strongest first. Of equal claims, the earlier stands."""
    claims.sort(key=attrgetter("weight"), reverse=True)
    strongest: dict[str, Tag] = {}
    for claim in claims:
        if claim.key not in strongest:
            strongest[claim.key] = claim
    return strongest


@lru_cache(maxsize=100_000)
def _spelt_out(text: str) -> list[tuple[str, str, str]]:
    """For each tag in the text: the key of the whole text, and the tag's key and name."""
    return [(tag_name(text).key, key, name) for key, name in clean_tags(text)]


@lru_cache(maxsize=20_000)
def _own_name(artist: str) -> set[str]:
    return {tag_name(artist).key, tag_name(artist.lower().removeprefix("the ")).key}

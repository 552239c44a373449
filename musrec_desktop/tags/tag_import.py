"""Importing tags from a CSV file."""

import pickle
from collections import defaultdict
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, NamedTuple, cast, get_args

from musrec_desktop.errors import UserError
from musrec_desktop.library.database import Library
from musrec_desktop.library.fields import Track
from musrec_desktop.library.tracks import all_tracks
from musrec_desktop.tags.csv_format import EVERY_TRACK, ONE_TRACK, TagRow, read_tag_csv
from musrec_desktop.tags.merging import FILE, FULL_WEIGHT, OWNER, TagMerger, weight_share
from musrec_desktop.tags.normalising import tag_name
from musrec_desktop.tags.sources import IMPORTED, LASTFM, LISTENBRAINZ, add_to_tag_set
from musrec_desktop.tags.tag_export import path_cell
from musrec_desktop.tags.targets import Scope, TagTarget, targets_of
from musrec_desktop.tags.user_labels import UserLabel, labels_by_track, set_hidden, set_user_labels
from musrec_desktop.text import counted, fold, shown_path

MAX_TAGS_PER_TARGET = 2000
_SCOPES = get_args(Scope)
_NAMES_SHOWN = 3
_BATCH_ROWS = 50_000


class ImportReport(NamedTuple):
    tags: int
    tracks: int
    unmatched: list[str]  # the first few
    left_out: int = 0  # the owner's tags whose track could not be told

    def __str__(self) -> str:
        text = f"Imported {counted(self.tags, 'tag')} for {counted(self.tracks, 'track')}."
        if self.unmatched:
            names = "; ".join(self.unmatched[:_NAMES_SHOWN])
            more = "; and others" if len(self.unmatched) > _NAMES_SHOWN else ""
            text += f" Kept for later, as no track matches yet: {names}{more}."
        if self.left_out:
            text += (
                f" Left out {self.left_out:,} of your own tags and rejections, as their tracks are"
                " not in the library; add the music and import again."
            )
        return text


def import_tags(library: Library, path: Path) -> ImportReport:
    """Import all rows or none. They wait in a file, to bound memory and the lock's time."""
    with TemporaryFile() as waiting:
        work = _Import(library, waiting)
        for row in read_tag_csv(path):
            work.add(row)
        try:
            return work.store()
        except UserError as error:
            raise UserError(f"Nothing was imported from {shown_path(path)}: {error}") from error


class _Import:
    def __init__(self, library: Library, waiting: IO[bytes]) -> None:
        self._library, self._waiting = library, waiting
        self._merger, self._given = TagMerger(library), labels_by_track(library)
        self._tracks: dict[str, list[Track]] = defaultdict(list)  # by the key of each subject
        for track in all_tracks(library):
            for target in targets_of(track):
                self._tracks[target.key].append(track)
        self._genres_of = lru_cache(1000)(self._file_genres)
        self._namesakes_of = lru_cache(1000)(self._namesakes)
        self._batch: dict[tuple[str, str], dict[str, float]] = defaultdict(dict)
        self._user_labels: dict[tuple[int, str], UserLabel] = {}
        self._hidden: set[str] = set()
        self._matched: set[str] = set()
        self._unmatched: dict[str, str] = {}
        self._rows = self._left_out = self._batches = 0

    def add(self, row: TagRow) -> None:
        self._rows += 1
        if row.source == OWNER and row.scope == EVERY_TRACK:
            self._hide(row.tag)
        elif row.source == OWNER and row.scope == ONE_TRACK:
            self._add_user_label(row)
        elif row.source == FILE and row.scope == ONE_TRACK and self._is_left_to_the_file(row):
            self._note(TagTarget("song", row.artist, row.title).key)
        elif row.source in (IMPORTED, LASTFM, LISTENBRAINZ) and row.scope in _SCOPES:
            scope = cast(Scope, row.scope)
            title = {"song": row.title, "album": row.album, "artist": ""}[scope]
            weight = min(FULL_WEIGHT, round(row.weight / weight_share(row.source, scope), 6))
            self._add_tag(
                TagTarget(scope, row.credit or row.artist, title), row.source, row, weight
            )
        else:
            target = TagTarget("song" if row.title else "artist", row.artist, row.title)
            self._add_tag(target, IMPORTED, row, row.weight)
        if self._rows % _BATCH_ROWS == 0:
            self._set_batch_aside()

    def store(self) -> ImportReport:
        self._set_batch_aside()
        self._waiting.seek(0)
        with self._library.writing():
            for _ in range(self._batches):
                for (key, source), weights in pickle.load(self._waiting).items():
                    if add_to_tag_set(self._library, key, source, weights) > MAX_TAGS_PER_TARGET:
                        name = " - ".join(filter(None, key.split("\n")[1:]))
                        raise UserError(f"{name} would have over {MAX_TAGS_PER_TARGET} tags")
            set_user_labels(self._library, filter(self._is_new, self._user_labels.values()))
            for name in self._hidden:
                set_hidden(self._library, name, True)
        track_ids = {track.id for key in self._matched for track in self._tracks[key]}
        track_ids |= {track_id for track_id, _ in self._user_labels}
        imported = self._rows - self._left_out
        return ImportReport(imported, len(track_ids), [*self._unmatched.values()], self._left_out)

    def _add_tag(self, target: TagTarget, source: str, row: TagRow, weight: float) -> None:
        key = target.key
        self._batch[key, source][row.tag] = weight
        if not self._note(key) and len(self._unmatched) <= _NAMES_SHOWN:
            self._unmatched.setdefault(key, " - ".join(filter(None, target[1:])))

    def _note(self, target_key: str) -> bool:
        """Count the subject's tracks in the report, and say whether it has any."""
        if is_known := target_key in self._tracks:
            self._matched.add(target_key)
        return is_known

    def _set_batch_aside(self) -> None:
        pickle.dump(self._batch, self._waiting)
        self._batch.clear()
        self._batches += 1

    def _hide(self, name: str) -> None:
        if tag_name(name).key not in self._merger.hidden:
            self._hidden.add(name)

    def _add_user_label(self, row: TagRow) -> None:
        by_ending = self._namesakes_of(TagTarget("song", row.artist, row.title).key)
        found = (by_ending.get((fold(row.album), ending)) for ending in _endings(row.path))
        if len(tracks := next(filter(None, found), [])) != 1:
            self._left_out += 1
            return
        label = UserLabel(tracks[0].id, row.tag, row.weight > 0)
        self._user_labels[label.track_id, tag_name(row.tag).key] = label

    def _is_new(self, label: UserLabel) -> bool:
        given = self._given.get(label.track_id, {}).get(tag_name(label.name).key)
        return given is None or given[1] != label.accepted

    def _is_left_to_the_file(self, row: TagRow) -> bool:
        """Whether an exported genre needs no storing, since the file gives it too."""
        key = TagTarget("song", row.artist, row.title).key
        return key not in self._tracks or tag_name(row.tag).key in self._genres_of(key)

    def _file_genres(self, song_key: str) -> set[str]:
        return {tag.key for track in self._tracks[song_key] for tag in self._merger.genres(track)}

    def _namesakes(self, song_key: str) -> dict[tuple[str, str], list[Track]]:
        """A song's tracks by album and by each ending of the path, as the music may have moved."""
        found = defaultdict(list)
        for track in self._tracks.get(song_key, ()):
            for ending in _endings(path_cell(track)):
                found[fold(track.album), ending].append(track)
        return found


def _endings(path: str) -> list[str]:
    """The path's endings, from the whole of it to an empty one."""
    parts = path.replace("\\", "/").split("/")
    return [path, *("/".join(parts[-count:]) for count in (4, 3, 2, 1) if count < len(parts)), ""]

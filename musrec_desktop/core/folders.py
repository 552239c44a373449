"""Adding, excluding and forgetting the folders and files that the library is drawn from."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from musrec_desktop.core.settings import Setting
from musrec_desktop.library.database import Library
from musrec_desktop.library.hidden_duplicates import stand_ins_by_hidden_path
from musrec_desktop.library.tracks import find_tracks
from musrec_desktop.metadata.cue_sheets import CUE_SUFFIX
from musrec_desktop.metadata.formats import AUDIO_SUFFIXES
from musrec_desktop.metadata.playlist_formats import PLAYLIST_SUFFIXES


class OpenedPaths(NamedTuple):
    playlists: list[Path]
    music: list[Path]  # folders and songs, which join the library
    songs: list[Path]


def sort_opened(paths: Sequence[Path]) -> OpenedPaths:
    """Tell apart, by name alone, what the user dropped on the window or launched it with."""
    return OpenedPaths(
        playlists=[path for path in paths if path.suffix.lower() in PLAYLIST_SUFFIXES],
        music=[path for path in paths if path.suffix.lower() not in PLAYLIST_SUFFIXES],
        songs=[path for path in paths if path.suffix.lower() in (*AUDIO_SUFFIXES, CUE_SUFFIX)],
    )


def track_ids_at(library: Library, paths: Sequence[Path]) -> list[int]:
    """Empty until a scan has listed all of these files."""
    hidden = stand_ins_by_hidden_path(library)
    found = [
        [track.id for track in find_tracks(library, path)]
        or hidden.get(os.fsencode(os.path.realpath(path)), [])
        for path in paths
    ]
    return [track_id for ids in found for track_id in ids] if all(found) else []


def set_excluded(library: Library, folder: Path, excluded: bool) -> None:
    """It takes effect at the next scan."""
    with library.writing():
        folders = set(library.setting(Setting.EXCLUDED, []))
        if excluded:
            folders.add(os.path.realpath(folder))
        else:
            folders.discard(str(folder))
        library.set_setting(Setting.EXCLUDED, sorted(folders))

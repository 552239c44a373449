"""The playing track's cover as a file, for the system's now-playing panel."""

import hashlib
import os
from pathlib import Path

import platformdirs

from musrec_desktop.library.database import Library
from musrec_desktop.library.fields import Track
from musrec_desktop.ui.state.covers import read_cover

_COVER_PX = 512
_FILES_KEPT = 8  # a notification may still be showing an earlier one


def cover_file(library: Library, track: Track) -> Path | None:
    """The cover's file, or None. It is named by content, as desktops cache by name."""
    if (image := read_cover(library, track, _COVER_PX)) is None:
        return None
    folder = platformdirs.user_cache_path("musrec", ensure_exists=True) / "playing"
    folder.mkdir(exist_ok=True)
    path = folder / f"{hashlib.sha256(image.constBits()).hexdigest()[:16]}.jpg"
    if not image.save(os.fspath(path), quality=90):
        return None
    for old in sorted(folder.iterdir(), key=os.path.getmtime)[:-_FILES_KEPT]:
        old.unlink(missing_ok=True)
    return path

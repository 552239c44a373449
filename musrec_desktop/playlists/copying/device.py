"""The device that music is copied to: whether it is there, has room, and is free to be used."""

import hashlib
import os
import shutil
from contextlib import suppress
from pathlib import Path

import platformdirs
from filelock import BaseFileLock, FileLock

from musrec_desktop.errors import UserError
from musrec_desktop.text import shown_path

_SPARE_BYTES = 65_536  # a file takes whole clusters


def folder_lock(folder: Path) -> BaseFileLock:
    """The lock that a copy to this folder holds. It is on the computer, as phones have none."""
    return FileLock(_state_file(folder, ".lock"), thread_local=False)


def check_mounted(folder: Path) -> None:
    """Raise UserError if a device that was copied to has left only its mount point."""
    for path in (folder, *folder.parents):
        if os.path.ismount(path):
            with suppress(OSError):
                _state_file(path, ".mount").touch()
            return
        if _state_file(path, ".mount").exists() and not (path.is_dir() and os.listdir(path)):
            raise UserError(f"Nothing is mounted at {shown_path(path)}. Is the device connected?")


def lacks_room(folder: Path, size: int) -> bool:
    """Whether the device has less than this much free; False if it does not say."""
    with suppress(OSError):
        usage = shutil.disk_usage(folder)
        return usage.total > 0 and usage.free < size + _SPARE_BYTES
    return False


def _state_file(path: Path, suffix: str) -> Path:
    folder = platformdirs.user_state_path("musrec") / "devices"
    folder.mkdir(parents=True, exist_ok=True)
    return folder / (hashlib.sha256(bytes(path)).hexdigest()[:16] + suffix)

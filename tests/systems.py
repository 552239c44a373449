"""What differs between Linux, Windows and macOS, for tests that run on all three."""

import ctypes
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

IS_WINDOWS = sys.platform == "win32"
IS_WINE = IS_WINDOWS and hasattr(ctypes.WinDLL("ntdll"), "wine_get_version")
# Linux takes any bytes as a name. The others insist on text.
LATIN_1_E = os.fsdecode(b"\xe9") if sys.platform == "linux" else "é"


def _can_make_links():
    with TemporaryDirectory() as folder:
        try:
            Path(folder, "link").symlink_to("target")
        except OSError:
            return False
        return Path(folder, "link").is_symlink()


HAS_LINKS = _can_make_links()
needs_links = pytest.mark.skipif(
    not HAS_LINKS, reason="Wine makes no symbolic links, and Windows only in developer mode"
)
windows_only = pytest.mark.skipif(not IS_WINDOWS, reason="only Windows does this")


def not_on_windows(reason):
    return pytest.mark.skipif(IS_WINDOWS, reason=f"Windows: {reason}")


def not_on_wine(reason):
    return pytest.mark.skipif(IS_WINE, reason=f"Wine: {reason}")


def linux_only(reason):
    return pytest.mark.skipif(sys.platform != "linux", reason=reason)


def native(path):
    """Text or bytes with this system's separator in place of each slash."""
    return path.replace(*((b"/", os.sep.encode()) if isinstance(path, bytes) else ("/", os.sep)))


def folder_bytes(path):
    """A folder's path as the library stores it."""
    return os.path.join(os.fsencode(path), b"")


def has_mode(path, mode):
    """Whether the file has these permissions. Windows keeps only the owner's right to write."""
    kept = 0o200 if IS_WINDOWS else 0o777
    return os.stat(path).st_mode & kept == mode & kept

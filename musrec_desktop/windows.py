"""What Python's file functions lack on Windows. Import it only there."""

import ctypes
import errno
import msvcrt
import os
import sys
import time
from contextlib import suppress
from ctypes import wintypes
from pathlib import Path

assert sys.platform == "win32"  # mypy skips the rest elsewhere

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateFileW.restype = wintypes.HANDLE
_INVALID_HANDLE = wintypes.HANDLE(-1).value
_READ_ACCESS = 0x80000000
_DELETE_ACCESS = 0x10000
_SHARE_READ_WRITE_DELETE = 7
_OPEN_EXISTING = 3
_IGNORE_MERGE_ERRORS = 2
_FILE_IN_USE = (32, 33, 1175)  # a sharing violation, a lock, and "cannot remove the replaced file"
_RETRY_SECONDS = (0.05, 0.2, 0.75)  # virus scanners and indexers hold a new file for a moment
_LOCAL_DRIVES = (2, 3, 5)  # removable, fixed and optical
_PROCESS_FLAGS_OFFSET = 3  # in the process environment block
_LONG_PATH_AWARE = 0x80


def allow_long_paths() -> None:
    """Let this process, and every library in it, use paths of over 260 characters.

    The documented way needs an administrator to change a setting. This sets the flag that the
    setting leads to, as Go's runtime does in every program.
    """
    environment_block = ctypes.WinDLL("ntdll").RtlGetCurrentPeb
    environment_block.restype = ctypes.c_void_p
    flags = ctypes.c_ubyte.from_address(environment_block() + _PROCESS_FLAGS_OFFSET)
    flags.value |= _LONG_PATH_AWARE


def shared_opener(path: str, _flags: int) -> int:
    """An `opener` for reading a file that may meanwhile be replaced, moved or deleted."""
    return _open_shared(path, _READ_ACCESS)


def replace(source: Path, target: Path) -> None:
    """As `os.replace`, but the target may be open through `shared_opener`, or briefly in use."""
    for seconds in _RETRY_SECONDS:
        with suppress(PermissionError):
            return _replace(source, target)
        time.sleep(seconds)
    return _replace(source, target)


def _replace(source: Path, target: Path) -> None:
    try:
        os.replace(source, target)
    except PermissionError:
        if not target.exists():
            raise
        os.close(_open_shared(os.fspath(target), _DELETE_ACCESS))  # raises if a program forbids it
        # This moves the target aside first, so it is only for when the one step is refused.
        names = os.fspath(target), os.fspath(source), None
        if not _kernel.ReplaceFileW(*names, _IGNORE_MERGE_ERRORS, None, None):
            raise _last_error(os.fspath(target)) from None


def _open_shared(path: str, access: int) -> int:
    """A file descriptor that leaves other programs free to do anything with the file."""
    handle = _kernel.CreateFileW(
        path, wintypes.DWORD(access), _SHARE_READ_WRITE_DELETE, None, _OPEN_EXISTING, 0, None
    )
    if handle == _INVALID_HANDLE:
        raise _last_error(path)
    return msvcrt.open_osfhandle(handle, os.O_RDONLY | os.O_NOINHERIT)


def _last_error(path: str) -> OSError:
    if (code := ctypes.get_last_error()) in _FILE_IN_USE:
        return OSError(errno.EACCES, "Another program has the file open", path)
    return OSError(None, ctypes.FormatError(code).rstrip(". \r\n"), path, code)


def drive_serials() -> dict[str, int]:
    """The serial number of each local drive, by its top folder, such as `E:\\`."""
    serials, in_use = {}, _kernel.GetLogicalDrives()
    for top in (f"{chr(ord('A') + bit)}:\\" for bit in range(26) if in_use >> bit & 1):
        serial = wintypes.DWORD()
        if _kernel.GetDriveTypeW(top) in _LOCAL_DRIVES:
            _kernel.GetVolumeInformationW(top, None, 0, ctypes.byref(serial), None, None, None, 0)
        if serial.value:  # a card reader may be empty
            serials[top] = serial.value
    return serials

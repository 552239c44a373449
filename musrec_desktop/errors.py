"""Errors as the user sees them."""

import errno
import os
import sqlite3

from musrec_desktop.text import shown_path

_SQLITE_DISK_FULL = sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_SHMSIZE


class UserError(Exception):
    """An error that the user can put right. Its message is one line that names the cause."""


class DamagedLibraryError(UserError):
    def __init__(self, path: object = "file") -> None:
        super().__init__(path)

    def __str__(self) -> str:
        return (
            f"The library {self.args[0]} is damaged; `musrec restore` sets it aside and goes "
            "back to a backup"
        )


class NotSavedError(UserError):
    """A change that the owner made did not reach the library."""

    def __init__(self, reason: BaseException) -> None:
        super().__init__(reason)
        self.reason = reason

    def __str__(self) -> str:
        return f"Your last change was not saved. {describe(self.reason)}"


def is_damage(error: BaseException) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return isinstance(error, DamagedLibraryError) or code == sqlite3.SQLITE_CORRUPT


def describe(error: BaseException) -> str:
    if is_damage(error) and not isinstance(error, UserError):
        return str(DamagedLibraryError())
    if getattr(error, "sqlite_errorcode", 0) in _SQLITE_DISK_FULL:
        return "The disk that holds the library is full; free some space and try again"
    if isinstance(error, MemoryError):
        return "There is not enough memory"
    if isinstance(error, sqlite3.DatabaseError):
        return f"The library could not be read or written: {error}"
    if isinstance(error, OSError) and error.strerror:
        where = f": {shown_path(os.fsencode(error.filename))}" if error.filename else ""
        return ("The disk is full" if error.errno == errno.ENOSPC else error.strerror) + where
    return str(error) or type(error).__name__

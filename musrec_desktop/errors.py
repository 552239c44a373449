"""Errors as the user sees them."""

import os
import sqlite3

from musrec_desktop.text import shown_path


class UserError(Exception):
    """Something the user can put right. The message is one plain line that names the cause."""


class DamagedLibraryError(UserError):
    def __init__(self, path: object = "file") -> None:
        super().__init__(path)

    def __str__(self) -> str:
        return (
            f"The library {self.args[0]} is damaged; `musrec restore` sets it aside and goes "
            "back to a backup"
        )


def is_damage(error: BaseException) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return isinstance(error, DamagedLibraryError) or code == sqlite3.SQLITE_CORRUPT


def describe(error: BaseException) -> str:
    if is_damage(error) and not isinstance(error, UserError):
        return str(DamagedLibraryError())
    if isinstance(error, sqlite3.DatabaseError):
        return f"The library could not be read or written: {error}"
    if isinstance(error, OSError) and error.strerror:
        where = f": {shown_path(os.fsencode(error.filename))}" if error.filename else ""
        return error.strerror + where
    return str(error) or type(error).__name__

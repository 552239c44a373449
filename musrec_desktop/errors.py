"""Errors as the user sees them."""

import os
import sqlite3

from musrec_desktop.text import shown_path


class UserError(Exception):
    """Something the user can put right. The message is one plain line that names the cause."""


def describe(error: BaseException) -> str:
    if isinstance(error, sqlite3.DatabaseError):
        return f"The library could not be read or written: {error}"
    if isinstance(error, OSError) and error.strerror:
        where = f": {shown_path(os.fsencode(error.filename))}" if error.filename else ""
        return error.strerror + where
    return str(error) or type(error).__name__

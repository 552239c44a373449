"""The library file: opening it safely, and one writer at a time."""

import json
import os
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import platformdirs
from sqlite_utils import Database

from musrec_desktop.errors import DamagedLibraryError, UserError, is_damage
from musrec_desktop.files import atomic_write
from musrec_desktop.library.migrations import migrations
from musrec_desktop.library.schema import APPLICATION_ID
from musrec_desktop.mounts import is_on_network

IN_IDS = "IN (SELECT value FROM json_each(?))"  # its parameter is a list, as JSON

_OLDEST_SQLITE = (3, 35)  # for RETURNING, and an upsert without a target
_BUSY_TIMEOUT_SECONDS = 60
_MIN_PAGE_BYTES = 512


def default_path() -> Path:
    return platformdirs.user_data_path("musrec") / "library.db"


def backup_folder(path: Path) -> Path:
    return path.with_name(f"{path.name}.backups")


def backups(path: Path) -> list[Path]:
    """The library's backup files, newest first."""
    copies = backup_folder(path).glob("[!.]*.db")
    return sorted(copies, key=lambda copy: (copy.stat().st_mtime, copy.name), reverse=True)


def lock_file(path: Path) -> Path:
    """The path of an empty database that is locked while a library without WAL is open."""
    return Path(f"{os.path.realpath(path)}-open")


def sqlite_address(path: Path) -> str:
    """The path as a URI. SQLite takes a Windows share's server as part of the path, not as host."""
    address = path.absolute().as_uri()
    return address if address.startswith("file:///") else address.replace("//", "////", 1)


def read_only_address(backup: Path) -> str:
    """A URI that opens a backup without making side files or taking locks."""
    return f"{sqlite_address(backup)}?immutable=1&mode=ro"


def is_intact(backup: Path) -> bool:
    try:
        with closing(sqlite3.connect(read_only_address(backup), uri=True)) as db:
            checks = ("application_id", "integrity_check(1)")
            found = [db.execute(f"PRAGMA {check}").fetchone()[0] for check in checks]
    except sqlite3.DatabaseError:
        return False
    return found == [APPLICATION_ID, "ok"]


def _protect_backups(path: Path) -> None:
    """Keep the backups of a lost or emptied library from being rotated out by a new one's."""
    if not path.exists():
        for copy in backups(path):
            if not copy.name.startswith("earlier-"):  # these are never rotated out
                copy.rename(copy.with_name(f"earlier-{copy.stat().st_mtime_ns}.db"))
    elif path.stat().st_size < _MIN_PAGE_BYTES and backups(path):
        raise DamagedLibraryError(path)


def _uses_wal(connection: sqlite3.Connection) -> bool:
    return bool(connection.execute("PRAGMA journal_mode").fetchone()[0] == "wal")


def _configure(connection: sqlite3.Connection) -> None:
    connection.execute("PRAGMA foreign_keys = ON")
    if _uses_wal(connection):  # a rollback journal is safe only with the default, FULL
        connection.execute("PRAGMA synchronous = NORMAL")
    connection.execute("PRAGMA journal_size_limit = 8000000")


def _check_sqlite_version() -> None:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise UserError(
            f"musrec needs SQLite {'.'.join(map(str, _OLDEST_SQLITE))} or newer, and this Python "
            f"has {sqlite3.sqlite_version}; upgrade SQLite, or use a newer Python"
        )


class Library:
    """An open library. Each thread or worker process that uses it gets its own connection."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._local = threading.local()
        self._lock_holder: sqlite3.Connection | None = None

    @classmethod
    def open(cls, path: Path | None = None) -> "Library":
        """Create the file or bring it up to date. A file that is not ours is left untouched."""
        _check_sqlite_version()
        path = path or default_path()
        library = cls(path.absolute())
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            _protect_backups(path)
            library._prepare()
        except (sqlite3.Error, OSError) as error:
            library.close()
            lost_header = getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_NOTADB
            if is_damage(error) or (lost_header and backup_folder(path).exists()):
                raise DamagedLibraryError(path) from error
            raise UserError(f"Cannot open the library {path}: {error}") from error
        return library

    def __reduce__(self) -> tuple[type["Library"], tuple[Path]]:
        return Library, (self.path,)

    @property
    def db(self) -> Database:
        if not hasattr(self._local, "db"):
            # WAL needs to make files beside the library, unless nothing can change it.
            has_log = os.path.exists(f"{self.path}-wal")
            frozen = not has_log and not os.access(self.path.parent, os.W_OK)
            address = f"{sqlite_address(self.path)}?immutable={frozen:d}"
            connection = sqlite3.connect(address, timeout=_BUSY_TIMEOUT_SECONDS, uri=True)
            try:
                _configure(connection)
                self._local.db = Database(connection, execute_plugins=False)
            except sqlite3.Error:
                connection.close()
                raise
        db: Database = self._local.db
        return db

    def close(self) -> None:
        """Close this thread's connection. Windows cannot rename or delete a file that is open."""
        if hasattr(self._local, "db"):
            self._local.db.close()
            del self._local.db
        if self._lock_holder:
            self._lock_holder.close()

    def rows(self, sql: str, parameters: Sequence[Any] = ()) -> sqlite3.Cursor:
        return self.db.execute(sql, parameters)

    def value(self, sql: str, parameters: Sequence[Any] = ()) -> Any:
        """The first column of the first row, or None."""
        row = self.rows(sql, parameters).fetchone()
        return row and row[0]

    @contextmanager
    def writing(self) -> Iterator[Database]:
        """One transaction. It takes the write lock first, so what it reads cannot go stale."""
        if self.db.conn.in_transaction:
            yield self.db
            return
        self.db.execute("BEGIN IMMEDIATE")
        try:
            yield self.db
            self.db.commit()
        finally:
            self.db.rollback()

    def setting(self, name: str, default: Any = None) -> Any:
        stored = self.value("SELECT json FROM settings WHERE name = ?", [name])
        return default if stored is None else json.loads(stored)

    def settings(self) -> dict[str, Any]:
        return {name: json.loads(value) for name, value in self.rows("SELECT * FROM settings")}

    def set_setting(self, name: str, value: Any) -> None:
        with self.writing() as db:
            db.execute("REPLACE INTO settings VALUES (?, ?)", [name, json.dumps(value)])

    def checkpoint(self) -> None:
        """Move recent writes into the file itself, so that a copy of it alone is whole."""
        self.rows("PRAGMA wal_checkpoint(PASSIVE)")

    def back_up(self, target: Path) -> None:
        """Copy the library to `target`, which is replaced only if the copy is intact."""
        target.parent.mkdir(exist_ok=True)
        with atomic_write(target) as draft:
            with closing(sqlite3.connect(draft)) as copy:
                self.db.conn.backup(copy)
            if not is_intact(draft):
                if self.value("PRAGMA integrity_check(1)") != "ok":
                    raise DamagedLibraryError(self.path)
                raise UserError(f"A new backup in {target.parent} came out damaged; check the disk")

    def _prepare(self) -> None:
        with self.db.atomic():
            foreign = (
                self.db.table_names() and self.value("PRAGMA application_id") != APPLICATION_ID
            )
            applied, pending = len(migrations.applied(self.db)), migrations.pending(self.db)
        if foreign:
            raise UserError(f"{self.path} is not a musrec library")
        if applied + len(pending) > len(migrations.pending(Database(memory=True))):
            raise UserError(f"{self.path} was made by a newer musrec; upgrade to open it")
        if pending and applied:
            self.back_up(backup_folder(self.path) / f"format-{applied}.db")
        self._choose_journal(may_start_wal=bool(pending))
        if pending:
            self._migrate()

    def _choose_journal(self, *, may_start_wal: bool) -> None:
        """Use WAL, except on a network file system, where its shared memory can corrupt the file.

        A library that has left WAL is not put back, since another computer may still reach it.
        """
        if not all(os.access(path, os.W_OK) for path in (self.path, self.path.parent)):
            return
        if is_on_network(self.path):
            self.db.executescript("PRAGMA journal_mode = DELETE; PRAGMA synchronous = FULL")
        elif may_start_wal:
            self.db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
        if not _uses_wal(self.db.conn):  # without WAL, an idle connection holds no lock
            self._lock_holder = sqlite3.connect(lock_file(self.path), check_same_thread=False)
            self._lock_holder.executescript("BEGIN; SELECT * FROM sqlite_master")

    def _migrate(self) -> None:
        """Apply the pending migrations, with foreign keys off so that tables can be rebuilt."""
        self.rows("PRAGMA foreign_keys = OFF")
        try:
            with self.writing() as db:
                migrations.apply(db)
        finally:
            self.rows("PRAGMA foreign_keys = ON")

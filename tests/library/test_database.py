import gc
import os
import sqlite3

import pytest
from sqlite_utils import Database, Migrations

from musrec_desktop.errors import UserError
from musrec_desktop.library import backups, database
from musrec_desktop.library.database import Library
from musrec_desktop.library.tracks import all_tracks


def with_next_format(monkeypatch, change):
    later = Migrations("musrec")
    for step in database.migrations.pending(Database(memory=True)):
        later()(step.fn)
    later(name="next")(change)
    monkeypatch.setattr(database, "migrations", later)


def test_a_new_library_is_in_wal_mode(empty_library):
    assert empty_library.value("PRAGMA journal_mode") == "wal"


@pytest.mark.parametrize(("kind", "name"), [("nfs4", "library.db"), ("fuse.sshfs", "new.db")])
def test_a_library_on_a_network_does_without_wal(library, tmp_path, mounts, kind, name):
    library.db.close()
    mounts[tmp_path] = kind
    shared = Library.open(tmp_path / name)
    shared.set_setting("kept", 1)
    assert [shared.value(f"PRAGMA {one}") for one in ("journal_mode", "synchronous")] == [
        "delete",
        2,
    ]
    assert backups.is_in_use(shared.path)
    del shared, mounts[tmp_path]
    gc.collect()  # closes its connections
    assert not backups.is_in_use(tmp_path / name)
    on_the_server = Library.open(tmp_path / name)
    assert (on_the_server.value("PRAGMA journal_mode"), on_the_server.setting("kept")) == (
        "delete",
        1,
    )


def test_a_local_disk_below_a_network_folder_keeps_wal(tmp_path, mounts):
    mounts |= {tmp_path: "nfs", tmp_path / "disk": "fuseblk"}
    assert Library.open(tmp_path / "disk/a.db").value("PRAGMA journal_mode") == "wal"


def test_an_old_sqlite_is_named_before_anything_is_made(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(UserError, match=r"needs SQLite 3\.35 or newer"):
        Library.open(tmp_path / "a.db")
    assert not os.listdir(tmp_path)


@pytest.mark.parametrize("kind", ["text", "database"])
def test_a_file_that_is_not_ours_is_refused_untouched(tmp_path, kind):
    path = tmp_path / "other.db"
    if kind == "text":
        path.write_text("a shopping list\n" * 100)
    else:
        sqlite3.connect(path).executescript("CREATE TABLE items (name)")
    before = path.read_bytes()
    with pytest.raises(UserError, match=r"not a (database|musrec library)"):
        Library.open(path)
    assert (path.read_bytes(), os.listdir(tmp_path)) == (before, ["other.db"])


def test_migrating_backs_up_first_and_an_older_musrec_then_refuses(library, monkeypatch):
    with_next_format(monkeypatch, lambda db: db.execute("ALTER TABLE tracks ADD later_column"))
    assert len(all_tracks(Library.open(library.path))) == 18
    (copy,) = backups.backups(library.path)
    assert "later_column" not in Library(copy).db["tracks"].columns_dict
    monkeypatch.undo()
    with pytest.raises(UserError, match="newer musrec"):
        Library.open(library.path)


def test_a_failed_migration_changes_nothing(library, monkeypatch):
    with_next_format(
        monkeypatch, lambda db: [db.execute("DELETE FROM tracks"), db.execute("nonsense")]
    )
    with pytest.raises(UserError):
        Library.open(library.path)
    monkeypatch.undo()
    assert len(all_tracks(Library.open(library.path))) == 18


def test_a_full_disk_loses_only_the_write_that_met_it(library):
    library.set_setting("kept", 1)
    library.rows(f"PRAGMA max_page_count = {library.value('PRAGMA page_count')}")
    with pytest.raises(sqlite3.OperationalError, match="full"), library.writing():
        library.set_setting("kept", 2)
        library.set_setting("large", "x" * 5_000_000)
    assert library.setting("kept") == 1
    assert library.value("PRAGMA integrity_check") == "ok"

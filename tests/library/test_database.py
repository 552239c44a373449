import os
import sqlite3

import pytest
from sqlite_utils import Migrations

from musrec_desktop.errors import UserError
from musrec_desktop.library import backups, database, schema
from musrec_desktop.library.database import Library
from musrec_desktop.library.tracks import all_tracks


def with_next_format(monkeypatch, change):
    later = Migrations("musrec")
    later()(schema.create_tables)
    later()(schema.separate_files_from_tracks)
    later(name="next")(change)
    monkeypatch.setattr(database, "migrations", later)


def test_a_new_library_is_in_wal_mode(empty_library):
    assert empty_library.value("PRAGMA journal_mode") == "wal"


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

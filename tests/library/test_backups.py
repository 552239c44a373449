import os

import pytest

from musrec_desktop.errors import DamagedLibraryError, UserError
from musrec_desktop.library import backups as backing_up
from musrec_desktop.library.backups import back_up_if_due, restore
from musrec_desktop.library.database import Library, backups
from musrec_desktop.library.tracks import all_tracks
from musrec_desktop.playlists.stored import all_playlists, create_playlist
from musrec_desktop.tags.user_labels import set_hidden
from tests.factories import add_track

MINUTE, DAY = 60, 86_400


def let_pass(library, seconds):
    for copy in backups(library.path):
        os.utime(copy, (0, copy.stat().st_mtime - seconds))


def work(library, name="Mix"):
    create_playlist(library, name, [1])
    back_up_if_due(library)


def restored_playlists(library):
    library.db.close()
    restore(library.path)
    return [playlist.name for playlist in all_playlists(Library.open(library.path))]


def spoil(path):
    data = path.read_bytes()
    path.write_bytes(data[:8192] + b"\xff" * (len(data) - 8192))


def test_three_days_are_kept_however_busy_the_last(library):
    for _ in range(5):
        let_pass(library, DAY)
        work(library)
    daily = set(backups(library.path))
    for _ in range(6):
        let_pass(library, 50 * MINUTE)
        work(library)
    assert len(daily) == 3
    assert set(backups(library.path)[2:]) == daily


def test_a_large_library_is_copied_within_the_hour_and_only_if_it_changed(library, monkeypatch):
    monkeypatch.setattr(backing_up, "_SMALL_LIBRARY_BYTES", 0)
    work(library)
    let_pass(library, 10 * MINUTE)
    work(library)
    assert len(backups(library.path)) == 1
    let_pass(library, 40 * MINUTE)
    back_up_if_due(library)
    let_pass(library, 3 * DAY)
    library.set_setting("window", "moved")
    back_up_if_due(library)
    assert len(backups(library.path)) == 2
    set_hidden(library, "metal", True)
    back_up_if_due(library)
    assert len(backups(library.path)) == 3


def test_a_backup_from_the_future_stops_no_later_one(library):
    work(library, "Old")
    let_pass(library, -900 * DAY)
    work(library, "New")
    assert sorted(restored_playlists(library)) == ["New", "Old"]


@pytest.mark.parametrize("damage", [spoil, lambda path: path.write_bytes(b"")])
def test_restore_passes_over_a_damaged_backup(library, damage):
    work(library, "Old")
    work(library, "New")
    newest = backups(library.path)[0]
    damage(newest)
    assert restored_playlists(library) == ["Old"]
    assert newest not in backups(library.path)


def test_restore_changes_nothing_if_every_backup_is_damaged(library):
    work(library)
    spoil(backups(library.path)[0])
    with pytest.raises(UserError, match="Every backup"):
        restore(library.path)
    assert len(all_playlists(Library.open(library.path))) == 1


def test_a_damaged_library_displaces_no_backup(library):
    work(library)
    let_pass(library, DAY)
    before = backups(library.path)
    page = library.value("SELECT rootpage FROM sqlite_master WHERE name = 'map_points'")
    size = library.value("PRAGMA page_size")
    library.db.close()
    with library.path.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)
    with pytest.raises(DamagedLibraryError):
        work(Library.open(library.path))
    assert list(before[0].parent.iterdir()) == before


@pytest.mark.parametrize(("kept", "junk"), [(0, 9000), (100, 9000), (0, 0), (1, 0)])
def test_a_damaged_library_is_set_aside_and_its_backup_restored(library, kept, junk):
    back_up_if_due(library)
    library.db.close()
    damaged = library.path.read_bytes()[:kept] + b"\xff" * junk
    library.path.write_bytes(damaged)
    with pytest.raises(DamagedLibraryError, match="musrec restore"):
        Library.open(library.path)
    assert restore(library.path).set_aside.read_bytes() == damaged
    assert len(all_tracks(Library.open(library.path))) == 18


def test_a_new_library_never_pushes_out_a_deleted_ones_backups(library):
    work(library)
    library.db.close()
    library.path.unlink()
    library = Library.open(library.path)
    add_track(library, "Song")
    for _ in range(4):
        let_pass(library, DAY)
        work(library)
    assert [len(all_tracks(Library(copy))) for copy in backups(library.path)] == [1, 1, 1, 18]

"""Drives that change their letters, files that are only online, and awkward names."""

import os
import shutil
from types import SimpleNamespace

import pytest

from musrec_desktop.core.folders import set_excluded
from musrec_desktop.library.problems import problems
from musrec_desktop.library.revisions import latest_revision
from musrec_desktop.library.roots import all_roots, follow_moved_roots
from musrec_desktop.library.scan import watcher
from musrec_desktop.library.scan.differences import start_walk
from musrec_desktop.library.scan.scanning import Scan
from musrec_desktop.library.tracks import all_tracks
from musrec_desktop.metadata.covers import cover_candidates
from musrec_desktop.metadata.writing import read_fields, write_fields
from musrec_desktop.runtime.workers import WorkerPool
from tests.factories import by_title, find_track
from tests.systems import folder_bytes, not_on_wine


class Drives:
    """Two drives, each with an artist in a folder "Music". A folder stands for each letter."""

    def __init__(self, folder, music):
        self.folder, self.serials = folder, {}
        for serial, artist in [(1, "Calm A"), (2, "Beat A")]:
            shutil.copytree(music / artist, folder / f"{serial}/Music" / artist)

    def plug(self, **serials):
        """Leave only these drives plugged in, under these letters."""
        for top, serial in self.serials.items():
            os.rename(top, self.folder / str(serial))
        self.serials = {os.path.join(self.folder, at, ""): one for at, one in serials.items()}
        for top, serial in self.serials.items():
            os.rename(self.folder / str(serial), top.rstrip(os.sep))


@pytest.fixture
def drives(tmp_path, music, monkeypatch, empty_library, scan):
    drives = Drives(tmp_path, music)
    for module in ("mounts", "library.scan.watcher"):
        monkeypatch.setattr(f"musrec_desktop.{module}.drive_serials", lambda: drives.serials)
    drives.plug(E=1, F=2)
    scan(empty_library, tmp_path / "E/Music", tmp_path / "F/Music")
    return drives


def state(library):
    return {track.title: (track.id, track.status) for track in all_tracks(library)}


@pytest.mark.parametrize("letters", [{"G": 1, "F": 2}, {"F": 1, "E": 2}, {"F": 1, "G": 2}])
def test_a_drive_is_followed_to_its_new_letter(drives, empty_library, scan, tmp_path, letters):
    before = state(empty_library)
    drives.plug()
    scan(empty_library)
    assert {track.status for track in all_tracks(empty_library)} == {"offline"}
    drives.plug(**letters)
    assert scan(empty_library).count("Reading") == 0 and state(empty_library) == before
    song = tmp_path / next(iter(letters)) / "Music/Calm A/calm0.flac"
    assert by_title(empty_library)["calm song 0"].path == bytes(song)


def test_a_new_letter_is_noticed_and_takes_excluded_folders_along(drives, empty_library, tmp_path):
    set_excluded(empty_library, tmp_path / "E/Music/Calm A", True)
    roots = tuple(root.path for root in all_roots(empty_library))
    drives.plug(F=2)
    away, revision = watcher._drives(roots), latest_revision(empty_library)
    drives.plug(F=2, G=1)
    assert watcher._drives(roots) != away
    follow_moved_roots(empty_library)
    assert latest_revision(empty_library) > revision
    assert empty_library.setting("excluded") == [str(tmp_path / "G/Music/Calm A")]


def test_a_drive_that_takes_an_absent_ones_letter_loses_no_track(drives, empty_library, scan):
    before = state(empty_library)
    drives.plug(F=1)
    scan(empty_library)
    assert state(empty_library)["calm song 0"][1] == "ready"
    drives.plug(E=1, F=2)
    scan(empty_library)
    assert state(empty_library) == before


@pytest.mark.parametrize("mark", [{"st_file_attributes": 0x400020}, {"st_flags": 0x40000000}])
def test_a_file_that_is_only_online_is_never_opened(
    empty_library, scan, music, tmp_path, monkeypatch, mark
):
    def stat(path, *, real=os.stat, **options):
        """As OneDrive or iCloud marks a file, which no test can make them do."""
        status = real(path, **options)
        if os.path.basename(os.fsencode(path)) not in online_only:
            return status
        fields = {name: getattr(status, name) for name in dir(status) if name.startswith("st_")}
        return SimpleNamespace(**fields | mark)

    folder = shutil.copytree(music / "Calm A", tmp_path / "cloud")
    scan(empty_library, folder)
    shutil.copy(music / "Beat A/beat0.flac", folder)
    (folder / "cover.jpg").write_bytes(b"picture")
    (folder / "album.cue").touch()
    online_only = {b"calm0.flac", b"beat0.flac", b"cover.jpg", b"album.cue"}
    with monkeypatch.context() as patch, WorkerPool() as pool:
        patch.setattr(os, "stat", stat)
        patch.setattr(WorkerPool, "_call", lambda _, call, *__: call[0](*call[1]))
        (found,) = start_walk(empty_library)
        assert (found.relative, found.sheets.stamp) == (b"calm1.flac", 0)
        assert not list(cover_candidates(found.path))
        list(Scan(empty_library, pool))
    assert [track.status for track in all_tracks(empty_library)] == ["offline", "ready"]
    assert ["online only" in reason for _, reason in problems(empty_library)] == [True, True]
    scan(empty_library)
    assert [track.status for track in all_tracks(empty_library)] == ["ready"] * 3


def test_a_change_of_case_is_a_move(empty_library, scan, music, tmp_path):
    folder = shutil.copytree(music / "Calm A", tmp_path / "music/band")
    scan(empty_library, folder.parent)
    before = state(empty_library)
    (folder / "calm0.flac").rename(tmp_path / "aside").rename(folder / "CALM0.FLAC")
    folder.rename(tmp_path / "aside").rename(folder.with_name("Band"))
    assert "Analysing" not in scan(empty_library) and state(empty_library) == before
    assert all_tracks(empty_library)[0].path == bytes(tmp_path / "music/Band/CALM0.FLAC")


def test_a_folder_or_file_may_be_typed_in_another_case(empty_library, scan, music, tmp_path):
    folder = shutil.copytree(music / "Calm A", tmp_path / "Music")
    if not (tmp_path / "MUSIC").exists():
        pytest.skip("this file system tells cases apart")
    scan(empty_library, tmp_path / "MUSIC", folder, tmp_path / "music")
    assert [root.path for root in all_roots(empty_library)] == [folder_bytes(folder)]
    assert find_track(empty_library, tmp_path / "music/CALM0.flac").title == "calm song 0"


@not_on_wine("it cannot tell the real name of so long a path")
def test_a_path_may_have_over_260_characters(empty_library, scan, music, tmp_path):
    folder = tmp_path.joinpath("music", *["The Complete Recordings, Remastered " * 2 + "é"] * 4)
    shutil.copytree(music / "Calm A", folder)
    scan(empty_library, tmp_path / "music")
    track = find_track(empty_library, folder / "calm0.flac")
    assert len(track.path) > 300 and track.status == "ready"
    write_fields(track.path, {"title": ["Long"]})
    assert read_fields(track.path, ["title"]) == {"title": ["Long"]}

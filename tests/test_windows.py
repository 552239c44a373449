"""Windows' drives, shares, open files and console. packaging/wine runs these on Linux."""

import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from musrec_desktop.core.indexer import scan_and_analyse
from musrec_desktop.library.backups import back_up_if_due, is_in_use, restore
from musrec_desktop.library.browse.folders import folder_at
from musrec_desktop.library.database import Library
from musrec_desktop.library.problems import problems
from musrec_desktop.library.roots import add_root
from musrec_desktop.library.search.catalogue import Catalogue
from musrec_desktop.library.tracks import all_tracks
from musrec_desktop.metadata.writing import read_fields, write_fields
from musrec_desktop.mounts import drive_serials, reaches_network
from musrec_desktop.playback.decoding import decode_span
from musrec_desktop.playback.messages import Span
from musrec_desktop.runtime.workers import WorkerPool
from tests.audio_files import RATE, sound, write_audio
from tests.factories import add_track
from tests.systems import windows_only

pytestmark = windows_only


@pytest.fixture
def share(tmp_path):
    """`tmp_path`, through the share that Windows has for each drive."""
    path = Path(rf"\\localhost\{tmp_path.drive[0]}$", *tmp_path.parts[1:])
    if not os.path.exists(path):
        pytest.skip("only administrators can reach a drive's own share")
    return path


def test_a_library_on_a_share_opens_and_is_restored(share, music):
    library = Library.open(share / "library #1.db")
    assert library.value("PRAGMA journal_mode") == "delete"
    add_root(library, shutil.copytree(music / "Calm A", share / "music"))
    with WorkerPool() as pool:  # the shared pool's workers would keep the library open
        list(scan_and_analyse(library, pool))
    back_up_if_due(library)
    back_up_if_due(library)  # which compares the two
    assert is_in_use(library.path)
    assert [track.status for track in all_tracks(library)] == ["ready"] * 2
    library.close()
    assert restore(library.path).set_aside


def test_a_local_drive_has_a_serial_and_is_no_network(tmp_path):
    assert tmp_path.anchor in drive_serials() and not reaches_network(tmp_path)


def test_folders_shows_every_drive_and_share(empty_library):
    paths = [rb"C:\Me\Music\a\1.mp3", rb"C:\Me\Music\b\2.mp3", rb"E:\3.mp3", rb"\\nas\all\a\4.mp3"]
    tracks = [add_track(empty_library, "x")._replace(path=path) for path in paths]
    catalogue = Catalogue.of(tracks)
    top = folder_at(catalogue)
    listed = {folder.name: folder.ids for folder in top.subfolders}
    assert listed == {r"C:\Me\Music": [1, 2], "E:": [3], r"\\nas\all\a": [4]}
    assert folder_at(catalogue, "E:\\")[1:] == ([""], [], [3])
    assert folder_at(catalogue, "\\\\nas\\all\\a\\").parents == ["", "\\\\nas\\", "\\\\nas\\all\\"]


def test_tags_are_written_to_the_playing_file(tmp_path):
    path = bytes(write_audio(tmp_path / "a.flac", sound("harsh", seconds=20), title="Old"))
    blocks = decode_span(Span(path, 0, None))
    heard = len(next(blocks).samples)
    write_fields(path, {"title": ["New " * 5000]})
    assert heard + sum(len(block.samples) for block in blocks) == 20 * RATE
    assert read_fields(path, ["title"])["title"] == ["New " * 5000]
    assert os.listdir(tmp_path) == ["a.flac"]


def test_a_file_that_another_program_holds_is_waited_for_or_left_whole(tmp_path):
    path = write_audio(tmp_path / "a.mp3", sound("calm"), title="Old")
    before = path.read_bytes()
    with path.open("rb") as held:
        with pytest.raises(PermissionError, match="Another program has the file open"):
            write_fields(bytes(path), {"title": ["New"]})
        assert (path.read_bytes(), os.listdir(tmp_path)) == (before, ["a.mp3"])
        threading.Timer(0.2, held.close).start()
        write_fields(bytes(path), {"title": ["New"]})
    assert read_fields(bytes(path), ["title"]) == {"title": ["New"]}


def test_a_locked_file_is_read_by_the_next_scan(empty_library, scan, tmp_path):
    import _winapi

    path = write_audio(tmp_path / "music/a.mp3", sound("calm"), title="Song")
    lock = _winapi.CreateFile(str(path), _winapi.GENERIC_WRITE, 0, 0, _winapi.OPEN_EXISTING, 0, 0)
    scan(empty_library, path.parent)
    _winapi.CloseHandle(lock)
    assert [problem.path for problem in problems(empty_library)] == [str(path)]
    scan(empty_library)
    assert [(one.title, one.status) for one in all_tracks(empty_library)] == [("Song", "ready")]


def test_commands_take_patterns_and_print_any_name(empty_library, scan, tmp_path):
    def musrec(*words):
        command = [sys.executable, "-m", "musrec_desktop", "--library", empty_library.path, *words]
        done = subprocess.run(command, capture_output=True, check=False)
        return (done.stdout + done.stderr).decode("utf-8")

    for name in ("a[1]", "a1"):
        write_audio(tmp_path / f"music/{name}.mp3", sound("calm"), title=name)
    scan(empty_library, tmp_path / "music")
    musrec("edit", tmp_path / "music/a[1].mp3", "--set", "title=Кино $OS")
    musrec("edit", tmp_path / "music/*.mp3", "--set", "artist=坂本")
    assert {track.headline for track in all_tracks(empty_library)} == {
        "坂本 - a1",
        "坂本 - Кино $OS",
    }
    assert "Кино" in musrec("list") and "Кино" in musrec("tags", "Кино.mp3")

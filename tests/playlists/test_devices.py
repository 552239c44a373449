import os
import shutil
from pathlib import Path

import pytest

from musrec_desktop.editing import track_edits
from musrec_desktop.editing.file_writing import undo_last
from musrec_desktop.errors import UserError
from musrec_desktop.metadata.m3u import write_m3u
from musrec_desktop.metadata.writing import read_fields, write_fields
from musrec_desktop.playlists.copying.folder import RECORD_NAME, CopyFolder
from musrec_desktop.runtime.progress import Activity
from musrec_desktop.tags.csv_format import write_tag_csv
from tests.audio_files import retag
from tests.devices import MtpDevice, gvfs_mount
from tests.factories import copy_job, find_track, tracks_with_own_files

MTP = "mtp:host=Phone"
# A device under another name stands for one that is not recognised as a phone.
STAND_INS = [
    *((MTP, renaming) for renaming in ("unsupported", "ignored", "failing", "cached")),
    *(("other", renaming) for renaming in ("unsupported", "ignored", "cached")),
]


@pytest.fixture(scope="module")
def gvfs_root(tmp_path_factory):
    with gvfs_mount(tmp_path_factory.mktemp("gvfs")) as root:
        yield root


@pytest.fixture(params=["gvfs", *STAND_INS], ids=str)
def folder(request, tmp_path, monkeypatch):
    """An empty folder on each kind of device."""
    if request.param == "gvfs":
        (tmp_path / "share").mkdir()
        return request.getfixturevalue("gvfs_root") / tmp_path.relative_to("/") / "share"
    name, renaming = request.param
    return MtpDevice(tmp_path / name, monkeypatch, renaming).path


@pytest.fixture(params=[MTP, "stick"])
def device(request, tmp_path, monkeypatch):
    return MtpDevice(tmp_path / request.param, monkeypatch, "cached")


@pytest.fixture
def tracks(library, tmp_path):
    return tracks_with_own_files(library, tmp_path / "own", 6)


@pytest.fixture
def copy(pool):
    def run(tracks, folder, lossy=""):
        job = copy_job(tracks, folder / "run.m3u8", lossy, pool)
        list(job)
        return str(job.report)

    return run


def entries(folder):
    lines = (folder / "run.m3u8").read_text().splitlines()
    return [line for line in lines if not line.startswith("#")]


def assert_holds_exactly(folder, tracks):
    originals = [Path(os.fsdecode(track.path)).read_bytes() for track in tracks]
    assert [(folder / name).read_bytes() for name in entries(folder)] == originals
    files = {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}
    assert files == {*entries(folder), "run.m3u8", RECORD_NAME}
    assert set(CopyFolder(folder).copies) == files - {RECORD_NAME}


def test_a_playlist_is_copied_and_brought_up_to_date(copy, tracks, folder):
    assert copy(tracks[:3], folder) == "Copied 3 tracks."
    retag(os.fsdecode(tracks[1].path), comments="new")
    assert copy(tracks[1:4], folder) == "Copied 2 tracks; 1 already there; 1 removed."
    assert_holds_exactly(folder, tracks[1:4])


def test_exports_are_written_and_replaced(tracks, folder):
    for listed in (tracks, tracks[:1]):
        write_m3u(folder / "run.m3u8", listed)
        write_tag_csv(folder / "tags.csv", [])
    assert entries(folder) == [os.fsdecode(tracks[0].path)]
    assert (folder / "tags.csv").read_text("utf-8-sig").startswith("artist,title,tag")
    assert sorted(os.listdir(folder)) == ["run.m3u8", "tags.csv"]


def test_fields_are_written_twice_and_put_back(empty_library, scan, music, folder):
    library, path = empty_library, folder / "a.flac"
    path.write_bytes((music / "Calm A/calm0.flac").read_bytes())
    scan(library, folder)
    ids = [find_track(library, path).id]
    for title in ("First", "Second" * 50):
        track_edits.correct(ids, {"title": title})(library)
        assert [outcome.problem for outcome in track_edits.write(library, ids)] == [""]
        assert read_fields(bytes(path), ["title"]) == {"title": [title]}
    assert [outcome.problem for outcome in undo_last(library)] == [""]
    assert read_fields(bytes(path), ["title"]) == {"title": ["First"]}
    assert os.listdir(folder) == ["a.flac"]


def test_a_song_that_is_cut_short_on_a_phone_has_a_whole_copy(tmp_path, monkeypatch, music):
    phone = MtpDevice(tmp_path / MTP, monkeypatch, "cached")
    (path := phone.path / "a.flac").write_bytes((music / "Calm A/calm0.flac").read_bytes())
    phone.unplug_after_bytes = 1000
    with pytest.raises(UserError, match="a whole copy is at") as raised:
        write_fields(bytes(path), {"title": ["New"]})
    rescued = Path(str(raised.value).partition(" is at ")[2])
    write_fields(
        os.fsencode(shutil.copy(music / "Calm A/calm0.flac", tmp_path)), {"title": ["New"]}
    )
    assert rescued.read_bytes() == (tmp_path / "calm0.flac").read_bytes()


@pytest.mark.parametrize("below", ["", "Music"])
@pytest.mark.parametrize("moment", ["between files", "within a file"])
def test_unplugging_stops_the_copy_and_leaves_the_computer_alone(
    copy, tracks, device, pool, below, moment
):
    folder = device.path / below
    steps = iter(copy_job(tracks, folder / "run.m3u8", "", pool))
    next(step for step in steps if step[:2] == (Activity.COPYING, 2))
    if moment == "between files":
        device.unplug()
    else:
        device.unplug_after_bytes = 5000
    with pytest.raises(UserError, match="no longer there"):
        list(steps)
    assert os.listdir(device.path) == []
    device.plug_in()
    assert copy(tracks, folder) == "Copied 4 tracks; 2 already there."
    assert_holds_exactly(folder, tracks)


def test_the_mount_point_of_an_absent_device_is_refused(copy, tracks, tmp_path, monkeypatch):
    (stick := tmp_path / "stick").mkdir()
    with monkeypatch.context() as patch:
        patch.setattr(os.path, "ismount", lambda path: path == stick)
        copy(tracks[:1], stick / "Music")
    shutil.rmtree(stick / "Music")
    with pytest.raises(UserError, match="Nothing is mounted"):
        copy(tracks, stick / "Music")
    assert os.listdir(stick) == []
    (stick / "Music").mkdir()  # the owner means the folder itself
    assert copy(tracks[:1], stick / "Music") == "Copied 1 track."


def test_a_nearly_full_device_takes_a_changed_playlist(copy, tracks, device):
    tracks.sort(key=lambda track: -os.path.getsize(track.path))
    copy(tracks[:3], device.path)
    device.capacity = device.used + 8000
    assert copy(tracks[2:5], device.path) == "Copied 2 tracks; 1 already there; 2 removed."
    device.capacity = device.used + 8000
    retag(os.fsdecode(tracks[2].path), comments="new")
    for track in tracks[3:5]:
        retag(os.fsdecode(track.path), album="Other")
    renamed = [tracks[2], *(track._replace(album="Other") for track in tracks[3:5])]
    assert copy(renamed, device.path) == "Copied 3 tracks; 2 removed."
    assert_holds_exactly(device.path, renamed)


def test_a_device_that_fills_up_says_so_and_lists_what_fitted(copy, tracks, device):
    device.capacity = sum(os.path.getsize(track.path) for track in tracks[:2]) + 8000
    with pytest.raises(OSError, match="No space"):
        copy(tracks, device.path)
    assert_holds_exactly(device.path, tracks[:2])


def test_a_second_copy_to_a_folder_waits_for_the_first(tracks, tmp_path, pool):
    folder = tmp_path / "phone"
    first = iter(copy_job(tracks[:4], folder / "first.m3u8", "", pool))
    second = iter(copy_job(tracks[2:], folder / "second.m3u8", "", pool))
    next(step for step in first if step[:2] == (Activity.COPYING, 1))
    assert next(second).activity == Activity.WAITING_FOR_FOLDER
    list(first), list(second)
    listed_by = [copy.playlists for copy in CopyFolder(folder).copies.values() if copy.source]
    assert sorted(map(len, listed_by)) == [1, 1, 1, 1, 2, 2]


def test_lines_that_another_computer_adds_to_the_record_are_kept(copy, tracks, tmp_path):
    copy(tracks[:1], folder := tmp_path / "share")
    here, there = CopyFolder(folder), CopyFolder(folder)
    added = there.copies[entries(folder)[0]]._replace(name="theirs.flac")
    list(there.write(Path(added.source), added))
    here.save()
    assert "theirs.flac" in CopyFolder(folder).copies

import ctypes
import os
import tempfile
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import pytest

from musrec_desktop.library.scan import watcher
from tests.systems import linux_only

NOBODY = 65534


@pytest.fixture(autouse=True)
def _quick(monkeypatch):
    monkeypatch.setattr(watcher, "QUIET_SECONDS", 0.01)
    monkeypatch.setattr(watcher, "DRIVE_CHECK_SECONDS", 0.02)


@contextmanager
def ordinary_user():
    """Root can read any folder, so this thread gives that up."""
    own = os.geteuid()
    ctypes.CDLL(None).setfsuid(own or NOBODY)
    try:
        yield
    finally:
        ctypes.CDLL(None).setfsuid(own)


@linux_only("only there is each folder watched by itself")
def test_an_unreadable_folder_does_not_stop_the_others_being_watched():
    import watchfiles  # noqa: F401 - while it can still be read

    with ordinary_user(), tempfile.TemporaryDirectory(dir="/tmp") as root:
        albums = [Path(root, artist, album) for artist in "abcdef" for album in "xyz"]
        for album in albums:
            album.mkdir(parents=True)
        for folder in ("", *"abcdef"):
            Path(root, folder, "lost+found").mkdir(0)
        events = watcher._file_events([root])
        for album in albums:
            assert not all(events)
            (album / "song.mp3").touch()
            assert any(islice(events, 250)), album


@pytest.mark.parametrize(("kind", "rescans"), [("nfs4", True), ("cifs", True), ("ext4", False)])
def test_network_folders_are_scanned_again_without_an_event(
    tmp_path, monkeypatch, mounts, kind, rescans
):
    (tmp_path / "my nas/music").mkdir(parents=True)
    mounts[tmp_path / "my nas"] = kind
    monkeypatch.setattr(watcher, "RESCAN_SECONDS", 0.03)
    assert any(islice(watcher._file_events([f"{tmp_path}/my nas/music/"]), 5)) == rescans


def test_a_cue_sheet_counts_as_a_change(tmp_path):
    events = watcher._file_events([str(tmp_path)])
    assert not next(events)
    (tmp_path / "image.CUE").touch()
    assert any(islice(events, 250))

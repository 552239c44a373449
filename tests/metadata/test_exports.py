import os
import shutil
import subprocess
import sys

import pytest

from musrec_desktop.errors import UserError
from musrec_desktop.files import atomic_write, remove_abandoned_drafts
from musrec_desktop.library.backups import back_up_if_due
from musrec_desktop.library.database import backups
from musrec_desktop.library.scan.walk import Root, Walk
from musrec_desktop.metadata.m3u import write_m3u
from musrec_desktop.tags.csv_format import write_tag_csv
from tests.systems import HAS_LINKS, IS_WINDOWS, folder_bytes, has_mode, needs_links


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("write", [write_m3u, write_tag_csv])
def test_an_export_destroys_nothing_of_another_kind(library, music, tmp_path, write):
    back_up_if_due(library)
    song = music / "Calm A/calm0.flac"
    for name in ("song.flac", "song", "song.m3u", "song.csv"):
        shutil.copy(song, tmp_path / name)
    shutil.copy(library.path, tmp_path / "renamed library")
    if HAS_LINKS:
        (tmp_path / "link.m3u8").symlink_to("song.flac")
        (tmp_path / "dangling.csv").symlink_to("new.mp3")
    (tmp_path / "budget.csv").write_text("month,rent\nMay,700\n")
    (tmp_path / "notes.txt").write_text("Buy strings\n")
    (tmp_path / "locked.m3u").touch(0o444)
    if not IS_WINDOWS:
        os.mkfifo(tmp_path / "pipe")
    unborn = [tmp_path / "NEW.MP3", tmp_path / "library.db-journal"]
    targets = [*tmp_path.iterdir(), *backups(library.path), *unborn]
    assert tmp_path / "library.db-wal" in targets
    before = contents(tmp_path)
    for target in targets:
        with pytest.raises(UserError, match="nothing was written"):
            write(target, [])
    assert contents(tmp_path) == before


@needs_links
@pytest.mark.parametrize(
    ("write", "name", "earlier", "start"),
    [
        (write_m3u, "a.m3u", "Début.mp3\r\n".encode("utf-16"), "#EXTM3U"),
        (write_m3u, "a.txt", b"#EXTM3U\nsong.mp3\n", "#EXTM3U"),
        (write_m3u, "made by mktemp", b"", "#EXTM3U"),
        (write_tag_csv, "a.csv", b"Artist;Title;Tag;Weight\nLow;;slow;5\n", "artist,title,tag,"),
    ],
)
def test_an_earlier_export_is_replaced_through_a_link(tmp_path, write, name, earlier, start):
    target, link = tmp_path / name, tmp_path / "link"
    target.write_bytes(earlier)
    target.chmod(0o600)
    link.symlink_to(name)
    write(link, [])
    assert target.read_text("utf-8-sig").startswith(start)
    assert link.is_symlink() and has_mode(target, 0o600)


def test_a_playlist_and_a_csv_do_not_replace_each_other(tmp_path):
    write_m3u(tmp_path / "a", [])
    write_tag_csv(tmp_path / "b", [])
    with pytest.raises(UserError, match="not a playlist"):
        write_m3u(tmp_path / "b", [])
    with pytest.raises(UserError, match="not a CSV of tags"):
        write_tag_csv(tmp_path / "a", [])


KILLED_WRITE = """
import os, pathlib, sys
from musrec_desktop.files import atomic_write
with atomic_write(pathlib.Path(sys.argv[1])) as draft:
    draft.write_text("half")
    os.kill(os.getpid(), 9)
"""


def test_a_killed_writes_draft_is_removed_and_a_running_ones_is_not(tmp_path):
    killed = subprocess.run([sys.executable, "-c", KILLED_WRITE, tmp_path / "a.csv"], check=False)
    assert (abs(killed.returncode), len(os.listdir(tmp_path))) == (9, 1)
    with atomic_write(tmp_path / "b.csv") as draft:
        draft.write_text("whole")
        remove_abandoned_drafts()
        assert os.listdir(tmp_path) == [draft.name]


def test_a_scan_removes_old_drafts_and_nothing_else(tmp_path):
    names = [".musrec-0123456789ab.mp3", ".musrec-notes.txt", ".musrec-ba9876543210.mp3"]
    for name in names:
        (tmp_path / name).touch()
    for name in names[:2]:
        os.utime(tmp_path / name, (0, 0))
    assert not list(Walk([Root(1, folder_bytes(tmp_path))]))
    assert set(os.listdir(tmp_path)) == set(names[1:])

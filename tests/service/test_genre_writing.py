import errno
import os
import shutil

import mutagen
import pytest
from mutagen.id3 import ID3, TCON, TDAT, TIT2, TPE1, TYER

from musrec_desktop.library.genre_files import read_genres, write_genres
from musrec_desktop.library.tracks import find_track
from musrec_desktop.service import genre_writing
from musrec_desktop.service.genre_writing import Change
from musrec_desktop.service.lookup import advisor_for
from musrec_desktop.sound.decode import read_samples
from tests.audio import CODECS, sound, write_audio
from tests.shelves import known_tags

SAMPLES = sound("calm", seconds=1)


def fields(path):
    return sorted(mutagen.File(path).tags.pprint().splitlines())


@pytest.mark.parametrize("suffix", CODECS)
def test_only_the_genre_changes(tmp_path, suffix):
    path = write_audio(
        tmp_path / f"a{suffix}", SAMPLES, title="Song", artist="Band", comments="note"
    )
    path.chmod(0o640)
    before, audio = fields(path), read_samples(bytes(path))
    write_genres(bytes(path), ["Música"])
    (added,) = set(fields(path)) ^ set(before)
    assert "Música" in added
    assert (read_samples(bytes(path)) == audio).all()
    assert (path.stat().st_mode & 0o777, os.listdir(tmp_path)) == (0o640, [path.name])
    write_genres(bytes(path), [])
    assert fields(path) == before


def test_id3_keeps_its_version_its_old_frames_and_its_v1_tag(tmp_path):
    path, tags = write_audio(tmp_path / "a.mp3", SAMPLES), ID3()
    for frame in (
        TIT2(text="Song"),
        TYER(text="1999"),
        TDAT(text="3112"),
        TCON(text="(17)"),
        TPE1(text="AC/DC"),
    ):
        tags.add(frame)
    tags.save(path, v2_version=3)
    id3v1 = b"TAG" + b"Another title".ljust(124, b"\0") + b"\x08"
    path.write_bytes(path.read_bytes() + id3v1)
    assert read_genres(bytes(path)) == ["(17)"]
    write_genres(bytes(path), ["Folk"])
    after = ID3(path, translate=False, load_v1=False)
    assert after.version == (2, 3, 0)
    assert {name: str(frame) for name, frame in after.items()} == {
        "TIT2": "Song",
        "TYER": "1999",
        "TDAT": "3112",
        "TCON": "Folk",
        "TPE1": "AC/DC",
    }
    assert path.read_bytes().endswith(id3v1)


@pytest.mark.parametrize("id3v1", [b"", b"TAG" + b"Old title".ljust(124, b"\0") + b"\xff"])
def test_an_mp3_without_id3v2_gains_a_genre_and_hides_no_title(tmp_path, id3v1):
    path = write_audio(tmp_path / "a.mp3", SAMPLES, options={"id3v2_version": "0"})
    path.write_bytes(path.read_bytes() + id3v1)
    write_genres(bytes(path), ["Folk"])
    assert (
        sorted(map(str, ID3(path, load_v1=False).values()))
        == ["Folk", "Old title"][: 1 + bool(id3v1)]
    )


@pytest.fixture
def untagged(library, scan, music, tmp_path):
    path = write_audio(tmp_path / "new/a.flac", sound("calm", 30), title="new")
    scan(library, path.parent)
    return path


def test_a_written_guess_is_no_evidence_and_can_be_undone(library, scan, untagged):
    (change,) = genre_writing.propose(advisor_for(library), [find_track(library, untagged)])
    assert change.guessed
    assert [outcome.problem for outcome in genre_writing.write(library, [change])] == [""]
    assert "Listening" not in scan(library)
    assert find_track(library, untagged).genre_lines == change.genre
    assert known_tags(library, find_track(library, untagged)) == {}
    list(genre_writing.undo_last(library))
    assert read_genres(bytes(untagged)) == []


@pytest.mark.parametrize(("fault", "problem"), [("full", "No space"), ("read-only", "read-only")])
def test_a_file_that_cannot_be_written_stays_whole(library, untagged, monkeypatch, fault, problem):
    def fill_disk(source, target):
        target.write_bytes(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")

    before = untagged.read_bytes()
    monkeypatch.setattr(shutil, "copyfile", fill_disk) if fault == "full" else untagged.chmod(0o444)
    (outcome,) = genre_writing.write(library, [Change(find_track(library, untagged), "Folk", True)])
    assert problem in outcome.problem
    assert (untagged.read_bytes(), os.listdir(untagged.parent)) == (before, ["a.flac"])

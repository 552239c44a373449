import errno
import os
import shutil

import pytest

from musrec_desktop.core import genre_writing
from musrec_desktop.core.answers import recommender_for
from musrec_desktop.core.genre_writing import Change
from musrec_desktop.editing.file_writing import undo_last
from musrec_desktop.metadata.writing import read_fields
from tests.audio_files import retag, sound, write_audio
from tests.factories import find_track, known_tags


def read_genres(path):
    return read_fields(path, ["genre"])["genre"]


@pytest.fixture
def untagged(library, scan, music, tmp_path):
    path = write_audio(tmp_path / "new/a.flac", sound("calm", 30), title="new")
    scan(library, path.parent)
    return path


def test_a_written_guess_is_no_evidence_and_can_be_undone(library, scan, untagged):
    (change,) = genre_writing.propose(recommender_for(library), [find_track(library, untagged)])
    assert change.guessed
    assert [outcome.problem for outcome in genre_writing.write(library, [change])] == [""]
    assert "Analysing" not in scan(library)
    assert find_track(library, untagged).genre_lines == change.genre
    assert known_tags(library, find_track(library, untagged)) == {}
    list(undo_last(library))
    assert read_genres(bytes(untagged)) == []


@pytest.mark.parametrize(
    ("fault", "problem"), [("full", "disk is full"), ("read-only", "read-only")]
)
def test_a_file_that_cannot_be_written_stays_whole(library, untagged, monkeypatch, fault, problem):
    def fill_disk(source, target):
        target.write_bytes(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")

    before = untagged.read_bytes()
    monkeypatch.setattr(shutil, "copyfile", fill_disk) if fault == "full" else untagged.chmod(0o444)
    (outcome,) = genre_writing.write(library, [Change(find_track(library, untagged), "Folk", True)])
    assert problem in outcome.problem
    assert (untagged.read_bytes(), os.listdir(untagged.parent)) == (before, ["a.flac"])


def test_a_missing_file_is_undone_on_its_return_and_before_any_earlier_batch(
    library, scan, untagged
):
    other = write_audio(untagged.with_name("b.flac"), sound("calm", 31), title="other")
    scan(library)
    for path in (untagged, other):
        list(genre_writing.write(library, [Change(find_track(library, path), "Folk", True)]))
    away = other.rename(other.with_suffix(".away"))

    def undo():
        return [(track.title, bool(problem)) for track, problem in undo_last(library)]

    assert [undo(), undo()] == [[("other", True)], [("other", True)]]
    away.rename(other)
    assert [undo(), undo(), undo()] == [[("other", False)], [("new", False)], []]
    assert read_genres(bytes(untagged)) == read_genres(bytes(other)) == []


@pytest.mark.parametrize("is_scanned", [False, True])
def test_a_genre_that_changed_since_the_preview_stays(library, scan, untagged, is_scanned):
    retag(untagged, genres=["Waltz"])
    scan(library)
    change = Change(find_track(library, untagged), "Folk", True)
    retag(untagged, genres=["Tango"])
    if is_scanned:
        scan(library)
    (outcome,) = genre_writing.write(library, [change])
    assert "changed since" in outcome.problem
    assert read_genres(bytes(untagged)) == ["Tango"]


def test_a_previewed_genre_goes_to_its_song_and_not_to_its_old_path(library, scan, untagged):
    change = Change(find_track(library, untagged), "Folk", True)
    moved = untagged.rename(untagged.with_name("moved.flac"))
    write_audio(untagged, sound("harsh", 31), title="other")
    scan(library)
    list(genre_writing.write(library, [change]))
    assert (read_genres(bytes(moved)), read_genres(bytes(untagged))) == (["Folk"], [])

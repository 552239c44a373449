"""format-2.db was made by the release 9295f0d, while a drive was away and a CUE sheet had gone.

Songs 0, 1 and 2 were imported as loved. The owner had loved song 1 before, and took song 2's love
away. The laptop's copy of song 0 holds the history of the drive's, which that release lent to it.
"""

import io
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from musrec_desktop.history.importing.preview import undo_last_import
from musrec_desktop.library.corrections import corrections_of
from musrec_desktop.library.database import Library
from musrec_desktop.library.schema import SCHEMA
from musrec_desktop.library.tracks import tracks_by_id
from musrec_desktop.playlists.stored import all_playlists
from tests.audio_files import sound, write_audio
from tests.cue_files import STYLES, write_image, write_sheet
from tests.factories import by_title, find_track, known_tags

USED = ("Right", 6, 1, 3, 1, ["rainy"])


def write_song(path, number):
    names = {"title": f"Song {number}", "artist": "Band", "album": "Album"}
    return write_audio(path, sound(STYLES[number], number), **names)


def history(library, track):
    tags = list(known_tags(library, track))
    return track.album, track.plays, track.skips, track.rating, track.opinion, tags


def evening(library):
    return [track.title for track in tracks_by_id(library, all_playlists(library)[0].track_ids)]


@pytest.fixture
def stored(tmp_path):
    """The library's file, before it is migrated."""
    path = shutil.copy(Path(__file__).with_name("format-2.db"), tmp_path / "library.db")
    with closing(sqlite3.connect(path)) as db, db:
        db.execute(
            "UPDATE roots SET path = CAST(replace(path, '/music', ?) AS BLOB)", [str(tmp_path)]
        )
        db.execute("INSERT INTO corrections VALUES (3, 'release_year', 1)")  # as writing left it
    for number, name in enumerate("abc"):
        write_song(tmp_path / f"laptop/{name}.flac", number)
    write_image(tmp_path / "laptop/image.flac")
    return path


@pytest.fixture
def library(stored):
    return Library.open(stored)


def test_a_migrated_library_has_the_current_schema(library):
    def described(db):
        parts = (
            "SELECT type, name, tbl_name FROM sqlite_master WHERE tbl_name != '_sqlite_migrations'"
        )
        return {
            (kind, name, *db.execute("SELECT * FROM pragma_table_info(?)", [table]))
            for kind, name, table in db.execute(parts).fetchall()
        }

    with closing(sqlite3.connect(":memory:")) as current:
        current.executescript(SCHEMA)
        assert described(library.db.conn) == described(current)
    assert library.rows("PRAGMA foreign_key_check").fetchall() == []


def test_lent_history_returns_to_its_track_and_still_shows(library, scan, tmp_path):
    assert history(library, by_title(library)["Song 0"]) == USED
    scan(library)
    assert history(library, by_title(library)["Song 0"]) == USED
    original = write_song(tmp_path / "drive/a.flac", 0)
    scan(library)
    assert history(library, find_track(library, original)) == USED
    copy = find_track(library, tmp_path / "laptop/a.flac")
    assert history(library, copy) == ("Album", 0, 0, 0, 0, [])


def test_the_history_of_a_sheets_tracks_counts_once(library, scan, tmp_path):
    assert (by_title(library)["image"].plays, evening(library)) == (1, ["Song 0", "image"])
    scan(library)
    assert (by_title(library)["image"].plays, evening(library)) == (1, ["Song 0", "image"])
    write_sheet(tmp_path / "laptop/image.flac")
    scan(library)
    assert (by_title(library)["Noon"].plays, evening(library)) == (1, ["Song 0", "Noon"])


def test_an_earlier_import_can_still_be_undone(library):
    def songs():
        tracks = [by_title(library)[f"Song {number}"] for number in range(3)]
        return [(track.plays, track.rating, track.opinion) for track in tracks]

    assert songs() == [(6, 3, 1), (6, 3, 1), (5, 3, 0)]
    undo_last_import(library)
    assert songs() == [(1, 0, 0), (1, 0, 1), (0, 0, 0)]
    assert [playlist.name for playlist in all_playlists(library)] == ["Evening"]


def test_an_import_that_was_made_during_a_loan_can_be_undone(stored, scan, tmp_path):
    with closing(sqlite3.connect(stored)) as db, db:
        query = "SELECT id, successor_id FROM tracks WHERE successor_id != id"
        ((lender, borrower),) = db.execute(query)
        ids, *arrays, packed = np.load(
            io.BytesIO(*db.execute("SELECT undo FROM imports").fetchone())
        ).values()
        ids[ids == lender] = borrower
        ((source, playlist, _),) = json.loads(packed.item())
        assert lender in playlist[2]
        playlist[2] = [borrower if one == lender else one for one in playlist[2]]
        packed = json.dumps([[source, playlist, None]]).encode()
        np.savez(undo := io.BytesIO(), ids, *arrays, packed)
        db.execute("UPDATE imports SET undo = ?", [undo.getvalue()])
    library, original = Library.open(stored), write_song(tmp_path / "drive/a.flac", 0)
    scan(library)
    undo_last_import(library)
    assert history(library, find_track(library, original)) == ("Right", 1, 1, 0, 0, ["rainy"])
    assert [playlist.name for playlist in all_playlists(library)] == ["Evening"]


def test_a_hidden_correction_is_dropped(library):
    assert corrections_of(library, 3) == {}


def test_a_play_in_the_future_is_no_longer_the_last(library):
    assert by_title(library)["Song 1"].last_played < 2_000_000_000


def test_every_file_is_read_again_for_what_that_release_missed(library):
    assert {flag for (flag,) in library.rows("SELECT needs_reading FROM files")} == {1}

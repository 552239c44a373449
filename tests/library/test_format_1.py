"""format-1.db was made by the release c2f4566, and holds each kind of thing an owner makes."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from lab.kills import copy_format_1
from musrec_desktop.core.answers import recommender_for
from musrec_desktop.library.database import Library, backup_folder
from musrec_desktop.library.missing import missing_by_root
from musrec_desktop.library.roots import all_roots
from musrec_desktop.library.scan.inventory import add_file
from musrec_desktop.library.scan.walk import FoundFile
from musrec_desktop.metadata.record import Contents, Metadata
from musrec_desktop.mixes.recommender import INFERRED, RecommendOptions
from musrec_desktop.playlists.stored import all_playlists
from tests.audio_files import retag, sound, write_audio
from tests.factories import by_title, known_tags

UNCHANGED_TABLES = [
    "roots", "tag_sets", "owner_tags", "hidden_tags", "lookups", "outbox",
    "outside_taste", "blind_ratings", "map_points", "listens", "playlists", "playlist_tracks",
]  # fmt: skip


def contents(path, columns=None):
    with closing(sqlite3.connect(path)) as db:
        columns = columns or {
            table: ", ".join(row[1] for row in db.execute(f"PRAGMA table_info({table})"))
            for table in UNCHANGED_TABLES
        } | {"tracks": "id, title, artist_lines, album, year, duration, rating, plays"}
        query = "SELECT {1} FROM {0} ORDER BY 1, 2".format
        return columns, {
            table: db.execute(query(table, columns[table])).fetchall() for table in columns
        }


@pytest.fixture
def old(tmp_path):
    return copy_format_1(tmp_path / "library.db", tmp_path / "music")


def test_everything_comes_through_after_a_backup(old):
    columns, before = contents(old)
    assert all(before.values())
    library = Library.open(old)
    assert contents(old, columns)[1] == before
    assert contents(backup_folder(old) / "format-1.db")[1] == before
    assert library.rows("PRAGMA foreign_key_check").fetchall() == []
    assert library.value("PRAGMA foreign_keys")
    opinions = {"tracks": "id, opinion"}, {"tracks": "id, coalesce(own_opinion, 0)"}
    assert (
        contents(backup_folder(old) / "format-1.db", opinions[0])[1]
        == contents(old, opinions[1])[1]
    )
    tracks = by_title(library)
    statuses = [tracks[title].status for title in ("calm song 0", "silence", "gone", "bad")]
    assert (statuses, "excluded" in tracks) == (["ready", "ready", "offline", "failed"], False)
    dates = "SELECT added_at, last_played FROM tracks WHERE title = 'calm song 0'"
    assert library.rows(dates).fetchone() == (1_700_001_000, 1_700_002_000)
    assert known_tags(library, tracks["harsh song 5"]) == {}  # musrec wrote its genre
    assert known_tags(library, tracks["harsh song 0"]) == {"metal": (100, "file")}


def test_it_recommends_before_any_scan(old):
    library = Library.open(old)
    found = recommender_for(library).similar(
        [by_title(library)["calm song 4"].id], RecommendOptions(length=3)
    )
    assert {entry.track.title[:4] for entry in found} <= {"calm", "Кино"}
    assert len(found) == 3


def test_it_infers_tags_before_any_scan_much_as_it_will_after(old, library):
    """`library` has the same songs, analysed by the current network."""

    def inferred(library, title):
        found = recommender_for(library).tags(by_title(library)[title], 10)
        return {tag.name: tag.kind for tag in found if tag.source == INFERRED}

    upgraded = Library.open(old)
    for title in ("calm song 4", "harsh song 4", "beat song 4"):
        before = inferred(upgraded, title)
        assert {"genre", "mood"} <= set(before.values())
        assert len(before.keys() & inferred(library, title).keys()) >= 4


def test_the_ids_of_forgotten_tracks_are_not_used_again(old):
    library = Library.open(old)
    add_file(library, FoundFile(all_roots(library)[0], b"new.mp3", 0, 0), Contents(Metadata("new")))
    assert by_title(library)["new"].id == 26


def test_history_follows_files_that_changed_before_the_upgrade(old, music, scan, tmp_path):
    folder = shutil.copytree(music, tmp_path / "music")
    retag((folder / "Calm A/calm0.flac").rename(folder / "moved.flac"), title="Retitled")
    write_audio(folder / "Beat A/beat0.flac", sound("harsh", 80), title="Stranger")
    library = Library.open(old)
    scan(library)
    tracks = by_title(library)
    assert (tracks["Retitled"].plays, tracks["Retitled"].opinion) == (2, 1)
    assert not {"calm song 0", "beat song 0", "gone"} & set(tracks)
    assert all_playlists(library)[0].track_ids[0] == tracks["calm song 1"].id
    assert missing_by_root(library)[0].offline == 0

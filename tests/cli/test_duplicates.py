import os
import shutil
from pathlib import Path

import pytest

from musrec_desktop.core.folders import track_ids_at
from musrec_desktop.editing.duplicates.trash import trash
from musrec_desktop.errors import UserError
from musrec_desktop.history.forgetting import forget_missing, forget_root
from musrec_desktop.history.listening import Listen, record_listen
from musrec_desktop.library.hidden_duplicates import hidings_for, set_hidings
from musrec_desktop.library.roots import all_roots
from musrec_desktop.library.tracks import all_tracks
from musrec_desktop.playlists.stored import all_playlists, create_playlist
from tests.audio_files import sound, write_audio
from tests.factories import find_track
from tests.systems import needs_links

STYLES = ("calm", "beat", "harsh")


@pytest.fixture
def library(empty_library):
    return empty_library


@pytest.fixture
def write(tmp_path):
    def run(name, song, album="", number=0, **tags):
        tags = (
            {"title": f"Song {'ABCDEF'[song]}", "artist": "Band", **tags}
            if album is not None
            else {}
        )
        tags |= {"album": album, "track": number} if album else {}
        samples = sound(STYLES[song % 3], song, seconds=4 + 3 * song)
        return write_audio(tmp_path / "music" / name, samples, **tags)

    return run


def listed(library):
    return sorted(Path(os.fsdecode(track.path)).name for track in all_tracks(library))


def test_copies_are_listed_best_first_and_no_album_is_broken_up(musrec, write, library, tmp_path):
    for song in (0, 1):
        write(f"flac/a{song}.flac", song, "First", song + 1)
        write(f"mp3/a{song}.mp3", song, "First (Remastered)", song + 1)
    write("hits/h1.mp3", 1, "Hits", 1)  # the rest of its album is nowhere else
    write("hits/h2.mp3", 2, "Hits", 2)
    write("loose2.flac", 2)  # better than the album's copy, which cannot go
    write("untagged.mp3", 0, None)
    write("other.mp3", 3, title="Song A")  # another recording under the same names
    musrec("scan", tmp_path / "music")
    lines = musrec("duplicates", "--json").lines
    assert sorted([Path(one["path"]).name for one in line["tracks"]] for line in lines) == [
        ["a0.flac", "a0.mp3", "untagged.mp3"],
        ["a1.flac", "h1.mp3", "a1.mp3"],
        ["loose2.flac", "h2.mp3"],
    ]
    assert lines[0]["tracks"][0] in musrec("list", "--json").lines
    everything = listed(library)
    assert "FLAC 16/44.1" in (table := musrec("duplicates", "--hide").out) and "kbit/s" in table
    musrec("scan")
    assert set(everything) - set(listed(library)) == {"a0.mp3", "a1.mp3", "untagged.mp3"}
    musrec("duplicates", "--unhide")
    assert listed(library) == everything


def test_different_songs_are_no_duplicates(musrec, _analysed):
    outcome = musrec("duplicates", at=shutil.copy(_analysed, _analysed.with_name("other.db")))
    assert (outcome.out, outcome.err) == ("", "No recording is in the library twice.\n")


@pytest.fixture
def copies(write, library, scan, tmp_path):
    """Three copies, played once, twice and four times. The second is in a playlist."""
    paths = [write(name, 0) for name in ("best.flac", "worse.ogg", "worst.mp3")]
    scan(library, tmp_path / "music")
    ids = [find_track(library, path).id for path in paths]
    for number, track_id in enumerate(ids):
        for at in range(2**number):
            record_listen(library, Listen(track_id, 1000 + at, True))
    create_playlist(library, "List", ids[1:2])
    return paths, ids


def plays(library):
    return {Path(os.fsdecode(track.path)).name: track.plays for track in all_tracks(library)}


def test_history_stays_where_it_is_and_shows_on_the_copy_that_is_there(
    library, scan, copies, tmp_path
):
    (best, worse, _), ids = copies
    before, listens = all_tracks(library), library.rows("SELECT * FROM listens").fetchall()
    first = set_hidings(library, hidings_for(library, {ids[2]: ids[1]}))
    second = set_hidings(library, hidings_for(library, {ids[1]: ids[0]}))
    scan(library)
    assert plays(library) == {"best.flac": 7}
    assert all_playlists(library)[0].track_ids == (ids[0],)
    assert track_ids_at(library, [worse]) == [ids[0]]
    best.rename(tmp_path / "away")
    scan(library)
    assert list(plays(library).values()) == [7] and "best.flac" not in plays(library)
    (tmp_path / "away").rename(best)
    scan(library)
    assert plays(library) == {"best.flac": 7}
    set_hidings(library, second)
    assert plays(library) == {"best.flac": 1, "worse.ogg": 6}
    set_hidings(library, first)
    assert all_tracks(library) == before
    assert library.rows("SELECT * FROM listens").fetchall() == listens


@pytest.mark.parametrize("how", ["moved", "copied", "moved, with identical files"])
def test_copies_stay_hidden_when_their_music_folder_moves(musrec, library, write, tmp_path, how):
    old, new = tmp_path / "music", tmp_path / "new/music"
    best = write("best/a.flac", 0)
    if "identical" in how:
        worse = Path(shutil.copytree(best.parent, old / "worse"), best.name)
    else:
        worse = write("worse/a.mp3", 0)
    musrec("scan", old)
    kept_id, hidden_id = (find_track(library, path).id for path in (best, worse))
    record_listen(library, Listen(hidden_id, 1000, True))
    set_hidings(library, hidings_for(library, {hidden_id: kept_id}))
    (shutil.copytree if how == "copied" else os.renames)(old, new)
    musrec("scan", new)

    def shown():
        return [(Path(os.fsdecode(track.path)), track.plays) for track in all_tracks(library)]

    assert how == "copied" or shown() == [(new / "best/a.flac", 1)]
    forget_root(library, all_roots(library)[0])
    musrec("scan")
    assert shown() == [(new / "best/a.flac", 1)]
    musrec("duplicates", "--unhide")
    assert len(shown()) == 2


def test_a_moved_copy_can_be_shown_again(musrec, library, copies, tmp_path):
    _, ids = copies
    set_hidings(library, hidings_for(library, dict.fromkeys(ids[1:], ids[0])))
    musrec("scan", (tmp_path / "music").rename(tmp_path / "new"))
    assert plays(library) == {"best.flac": 7}
    musrec("duplicates", "--unhide")
    musrec("scan")
    assert plays(library) == {"best.flac": 1, "worse.ogg": 2, "worst.mp3": 4}


def test_the_other_copies_stay_hidden_when_the_kept_one_is_forgotten(library, scan, copies):
    (best, _, _), ids = copies
    set_hidings(library, hidings_for(library, dict.fromkeys(ids[1:], ids[0])))
    best.unlink()
    scan(library)
    forget_missing(library)
    assert list(plays(library).values()) == [7]


@pytest.fixture
def move(tmp_path):
    return lambda path: bytes(Path(os.fsdecode(path)).rename(tmp_path / os.fsdecode(path[-3:])))


def test_a_trashed_copys_history_outlasts_forgetting_it(library, scan, copies, move):
    _, ids = copies
    outcomes = trash(dict.fromkeys(ids[1:], ids[0]), move)(library).result
    assert [one.problem for one in outcomes] == ["", ""]
    scan(library)
    assert plays(library) == {"best.flac": 7}
    assert forget_missing(library) == 0 and plays(library) == {"best.flac": 7}


def test_undoing_tells_of_a_file_that_has_left_the_trash(library, copies, move, tmp_path):
    (_, worse, _), ids = copies
    undo = trash(dict.fromkeys(ids[1:], ids[0]), move)(library).undo
    (tmp_path / "mp3").unlink()
    with pytest.raises(UserError, match="1 file could not be put back"):
        undo(library)
    undo(library)
    assert worse.exists() and plays(library) == {"best.flac": 5, "worse.ogg": 2}


@pytest.mark.parametrize(
    "mishap",
    ["is not there", "has changed", pytest.param("reached through a link", marks=needs_links)],
)
def test_nothing_is_trashed_unless_the_kept_copy_is_sound(library, scan, copies, move, mishap):
    (best, worse, _), ids = copies
    if mishap == "has changed":
        best.write_bytes(b"")
    else:
        best.unlink()
    if mishap == "reached through a link":
        best.symlink_to(worse)
        status = worse.stat()
        query = "UPDATE files SET size = ?, modified_ns = ? WHERE path LIKE '%best%'"
        library.rows(
            query.replace("path", "CAST(path AS TEXT)"), [status.st_size, status.st_mtime_ns]
        )
    (outcome,) = trash({ids[1]: ids[0]}, move)(library).result
    assert mishap in outcome.problem and worse.exists() and "worse.ogg" in plays(library)

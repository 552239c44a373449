import os
import shutil
import sqlite3
import zipfile
from contextlib import closing
from functools import partial

import pytest

from musrec_desktop.core.answers import recommender_for
from musrec_desktop.errors import UserError
from musrec_desktop.history.importing.formats import entries, xml_files
from musrec_desktop.history.importing.plan import plan_import
from musrec_desktop.history.importing.preview import apply_import, preview_import, undo_last_import
from musrec_desktop.history.listening import Listen, record_listen, set_opinions, set_stars
from musrec_desktop.library.database import Library
from musrec_desktop.library.fields import Opinion
from musrec_desktop.library.missing import set_links
from musrec_desktop.library.stand_ins import Link
from musrec_desktop.library.tracks import all_tracks
from musrec_desktop.mixes.for_you import for_you
from musrec_desktop.mixes.recommender import Recommender, RecommendOptions
from musrec_desktop.online import outbox
from musrec_desktop.playlists import stored as playlists
from tests import history_files as files
from tests.factories import add_track, by_title
from tests.history_files import ADDED, PLAYED, Row

PLAYERS = {
    "iTunes": files.write_itunes,
    "Rhythmbox": files.write_rhythmbox,
    "Strawberry": files.write_strawberry,
    "Clementine": partial(files.write_strawberry, clementine=True),
}
SERVICES = {
    "csv": files.write_lastfm_csv,
    "csv without a header": partial(files.write_lastfm_csv, header=False),
    "json": files.write_lastfm_json,
    "zip": files.write_listenbrainz,
}


@pytest.fixture
def library(empty_library):
    add = partial(add_track, empty_library, duration=200)
    add("Canada", "Low", album="Trust", path="Low/Trust/02 Canada & #1.mp3")
    add("Jóga", "Björk", album="Homogenic", path="Björk/Homogenic/02 Jóga.flac")
    add("September", "Earth, Wind & Fire", album="Best", path="ewf/september.ogg")
    return empty_library


@pytest.fixture
def rows(library):
    canada = os.fsdecode(by_title(library)["Canada"].path)
    joga = "/C:/Music/bjo\u0308rk/Homogenic/02 Jo\u0301ga.flac"
    return [
        Row(canada, "Low", "Canada", "Trust", 200, plays=3, stars=4.5, loved=True),
        Row(joga, "Bjork", "JOGA", "Homogenic", 200, plays=1),
        Row("/old/a.m4a", "Earth Wind and Fire", "September (2004 Remaster)", "", 202, plays=2),
        Row("/old/b.m4a", "Nobody", "Nothing", "", 100, plays=1),
    ]


@pytest.fixture
def file(tmp_path):
    (tmp_path / "other").mkdir()
    return tmp_path / "other/history"


def bring(library, path):
    preview = preview_import(library, path)
    apply_import(preview.change)(library)
    return preview


def plays(library):
    return [track.plays for track in all_tracks(library)]


def lists(library):
    return {playlist.name: playlist.track_ids for playlist in playlists.all_playlists(library)}


def dump(library):
    return list(library.db.conn.iterdump())


@pytest.mark.parametrize("program", PLAYERS)
def test_a_player_is_imported_once_and_undone(library, rows, file, program):
    PLAYERS[program](file, rows, [("Road & <trip>", [2, 3, 0, 2]), ("Empty", [3])])
    theirs = {path: path.read_bytes() for path in file.parent.iterdir()}
    library.set_setting(outbox.SCROBBLING, {"last.fm": "me"})
    before = all_tracks(library)
    preview = preview_import(library, file)
    assert all_tracks(library) == before
    assert preview.matched == (
        f"{program}: found 3 of 4 tracks in your library (1 by path, 1 by end of path, 1 by names)."
    )
    assert preview.rows[0] == ("Nobody - Nothing", "", "not found")
    bring(library, file)
    assert [(t.plays, t.rating, t.added, t.last_played) for t in all_tracks(library)] == [
        (3, 4.5, ADDED, PLAYED),
        (1, 0, ADDED, PLAYED),
        (2, 0, ADDED, PLAYED),
    ]
    assert all_tracks(library)[0].opinion == (program == "iTunes")
    assert lists(library) == {"Road & <trip>": (3, 1, 3)}
    once = dump(library)
    assert bring(library, file).changes.startswith("Nothing in it is new.")
    assert dump(library) == once and not outbox.waiting(library, "last.fm")
    assert theirs == {path: path.read_bytes() for path in file.parent.iterdir()}
    undone = undo_last_import(library)
    assert (undone.result, all_tracks(library), lists(library)) == (program, before, {})
    undone.undo(library)
    assert plays(library) == [3, 1, 2] and lists(library) == {"Road & <trip>": (3, 1, 3)}


@pytest.mark.parametrize("kind", SERVICES)
def test_scrobbles_are_imported_once_and_undone(library, rows, file, kind):
    before = all_tracks(library)
    bring(library, SERVICES[kind](file, rows))
    assert plays(library) == [3, 1, 2]
    assert {track.last_played for track in all_tracks(library)} == {PLAYED}
    assert all_tracks(library)[0].opinion == (kind in ("json", "zip"))
    assert bring(library, file).change.is_empty
    undo_last_import(library)
    assert all_tracks(library) == before
    with pytest.raises(UserError, match="no import"):
        undo_last_import(library)


def test_a_play_counts_once_wherever_it_was_recorded(library, rows, file):
    track = add_track(library, "Words", "Low", file_plays=5)
    row = Row("", "Low", "Words", plays=7)
    record_listen(library, Listen(track.id, PLAYED + 30, played=True))  # and scrobbled
    assert plays(library)[-1] == 6
    bring(library, files.write_itunes(file, [row._replace(plays=4)]))
    assert plays(library)[-1] == 6
    for write in SERVICES.values():
        bring(library, write(file, [row]))
        assert plays(library)[-1] == 7
    file.write_text(f"artist,track,uts\nLow,Words,{PLAYED + 9000}\nLow,Words,{PLAYED + 9001}\n")
    bring(library, file)
    assert plays(library)[-1] == 9


def test_what_the_owner_did_outlasts_imports_and_their_undoing(library, rows, file):
    set_stars(library, {1: 2})
    playlists.create_playlist(library, "Mine", [1])
    bring(library, files.write_itunes(file, rows, [("Mine", [1]), ("Run", [0]), ("Old", [0])]))
    assert all_tracks(library)[0].rating == 2
    assert lists(library) == {"Mine": (1,), "Mine (iTunes)": (2,), "Run": (1,), "Old": (1,)}
    set_opinions(library, {1: Opinion.NONE})
    _, edited, old, _ = playlists.all_playlists(library)
    playlists.save_playlist(library, edited._replace(track_ids=(2, 3)))
    playlists.delete_playlist(library, old.id)
    assert bring(library, file).change.is_empty
    bring(library, files.write_itunes(file, rows, [("Mine", [1]), ("Run", [0, 1])]))
    assert lists(library) == {"Mine": (1,), "Mine (iTunes)": (2, 3), "Run": (1, 2)}
    record_listen(library, Listen(1, PLAYED + 5000, played=True))
    undo_last_import(library)
    assert lists(library)["Run"] == (1,)
    undo_last_import(library)
    canada = all_tracks(library)[0]
    assert (canada.plays, canada.last_played, canada.rating) == (1, PLAYED + 5000, 2)
    assert lists(library) == {"Mine": (1,), "Mine (iTunes)": (2, 3)}


def test_imported_history_follows_the_music(library, rows, file):
    bring(library, files.write_itunes(file, rows[:1], **{"Skip Count": 2}))
    bring(library, scrobbles := files.write_lastfm_csv(file.with_name("a.csv"), rows[:1]))
    copy = add_track(library, "Canada", "Low", album="Trust", duration=200)
    library.rows("UPDATE files SET presence = 'deleted', needs_reading = 0 WHERE id = 1")
    set_links(library, [Link(1, copy.id)])
    copy = by_title(library)["Canada"]
    assert (copy.plays, copy.skips, copy.rating, copy.opinion) == (3, 2, 4.5, Opinion.LOVED)
    assert bring(library, file).change.is_empty and bring(library, scrobbles).change.is_empty


def test_only_the_same_recording_matches(library, file):
    add = partial(add_track, library, duration=200)
    add("Canada", "Low", album="Hits", path="hits/CD1/01.mp3")
    add("Intro", "Low", album="Trust")
    add("Duet", "Ann\nBob")
    for number in (1, 2):
        add(f"Part {number}", "Image", path=f"part{number}.flac")
    library.rows("UPDATE tracks SET file_id = 7, start = 200 WHERE id = 8")
    image = os.fsdecode(by_title(library)["Part 1"].path)
    expected = {
        Row("/x/CD1/01.mp3", "Somebody", "Else", seconds=200): None,
        Row("/x/1", "Low", "Canada", "Hits"): 4,
        Row("/x/2", "The Low feat. Guest", "Canada", "Trust"): 1,
        Row("/x/3", "Low", "Canada", seconds=260): None,
        Row("/x/4", "Low", "Canada (Live)"): None,
        Row("/x/5", "Low", "Intro", "Another"): None,
        Row("/x/6", "Low", "Intro", "Trust"): 5,
        Row("/x/7", "Ann & Bob", "Duet"): 6,
        Row(image, "", "", seconds=200, start=200): 8,
        Row(image, "", "", seconds=400): None,
    }
    matches = plan_import(library, files.write_strawberry(file, list(expected))).matches
    assert [match and match.track.id for match in matches.values()] == list(expected.values())


def test_itunes_has_its_own_ways(library, rows, file):
    files.write_itunes(
        file,
        [rows[0]._replace(loved=False)],
        Love="L",
        Comments="bell",
        **{"Rating Computed": True},
    )
    file.write_bytes(file.read_bytes().replace(b"bell", b"\x07"))
    bring(library, file)
    assert (all_tracks(library)[0].rating, all_tracks(library)[0].opinion) == (0, Opinion.LOVED)


def test_a_running_player_keeps_its_lock_and_its_latest_plays_arrive(library, rows, file):
    with closing(sqlite3.connect(files.write_strawberry(file, rows))) as db:
        db.executescript(
            "PRAGMA journal_mode = WAL; UPDATE songs SET playcount = 9; BEGIN EXCLUSIVE"
        )
        bring(library, file)
    assert plays(library) == [9, 9, 9]


@pytest.mark.parametrize(
    "text",
    [
        "Artist;Album;AlbumId;Track;Date#me\nLow;Trust;;Canada;1600000020000\n",
        "My scrobbles\n\nTITLE\tArtist Name\tDate\n\nCanada\tLow\t2020-09-13 14:27:00+02:00\n",
        "artist,track,date\nLow,Canada,9/13/2020 12:27 PM\nNobody,Nothing,1/2/2020 1:00 AM\n",
        "artist,track,date,time\nLow,Canada,2020-09-13,12:27\n",
        "artist,track,date\nLow,Canada,44087.5187500001\n",
        "artist,track,uts\nLow,Canada,1.600000020E+09\n",
        "artist,track,date\nLow,Canada,13.09.20 12:27:00\n",
        'Low,Trust,Canada,\nLow,Trust,Canada,"Sep 13, 2020 7:27 am GMT-5"\n',
        '{"scrobbles": [{"track": "Canada", "artist": "Low", "date": 1600000020000}]}',
    ],
)
def test_scrobbles_are_read_as_tools_and_spreadsheets_save_them(library, file, text):
    file.write_text(text, "utf-16")
    bring(library, file)
    assert (all_tracks(library)[0].plays, all_tracks(library)[0].last_played) == (1, PLAYED)


def test_tables_of_days_counts_and_loves_are_understood(library, file):
    scrobbles = file.with_name("lovecraft.csv")  # a user's name, and no list of loves
    scrobbles.write_text("artist,track,date\n" + "Low,Canada,2020-09-13\n" * 2)
    bring(library, scrobbles)
    file.write_text('artist,track,playcount\nBjörk,Jóga,"1,204"\n', "utf-8")
    bring(library, file)
    (loved := file.with_name("lovedtracks-me.csv")).write_text(
        f"uts,artist,track\n{ADDED},Low,Canada"
    )
    bring(library, loved)
    assert plays(library) == [2, 1204, 0] and all_tracks(library)[0].opinion == Opinion.LOVED


_ENTRY = '<rhythmdb><entry type="song"><artist>Low</artist><title>{}</title>{}</entry></rhythmdb>'
REFUSALS = {
    "": "it is empty",
    "artist,title,tag,weight\nLow,Canada,slow,1\n": "it is not the library of iTunes",
    "<?xml version='1.0'?><rss/>": "it is not the library of iTunes",
    "hdfm\0\0": "Export Library",
    '<!DOCTYPE r [<!ENTITY a "Canada">]>' + _ENTRY.format("&a;", ""): "declares XML entities",
    '<!DOCTYPE r SYSTEM "a.dtd">' + _ENTRY.format("&a;", ""): "undefined entity",
    _ENTRY.format("Canada", "")[:-5]: "damaged or cut short",
    _ENTRY.format("Other", ""): "has none of its 1 track, such as Low - Other",
    '[{"listened_at": 1, "track_metadata": {}}]': "record 1 lacks a field",
    '[{"listened_at": 1': "damaged or cut short",
    "[" * 100_000: "damaged or cut short",
    "<plist><dict><key>Tracks</key><dict></dict>": "damaged or cut short",
    "{}": "holds no tracks",
    "artist,track,date\nLow,Canada,01/02/2020 10:00\n": "row 2 .* the day or the month",
    "artist,track,uts\nLow,Canada,1600000020\nLow,Canada,1.6E+09\n": "row 3 .* not a time",
    "SQLite format 3\0" + "x" * 200: "database is damaged",
    "PK\3\4": "cannot be unpacked",
}


def test_a_bad_file_is_refused_with_its_reason(library, file):
    file.with_name("a.dtd").write_text('<!ENTITY a "Canada">')
    for text, reason in REFUSALS.items():
        file.write_text(text)
        with pytest.raises(UserError, match=f"^Nothing was imported from .*{reason}"):
            preview_import(library, file)
    with pytest.raises(UserError, match="not Strawberry's"):
        preview_import(library, library.path)


def test_an_oversized_file_is_refused(library, rows, file, monkeypatch):
    file.touch()
    os.truncate(file, 500_000_001)
    with pytest.raises(UserError, match="limit of 500 MB"):
        preview_import(library, file)
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("listens/2020/1.jsonl", "")
        archive.infolist()[0].file_size = 2**31 - 1
    with pytest.raises(UserError, match="unpacked, it is over the limit"):
        preview_import(library, file)
    monkeypatch.setattr(xml_files, "_MAX_PIECE_MEGABYTES", 0.1)
    file.write_text(_ENTRY.format("x" * 300_000, ""))
    with pytest.raises(UserError, match="an entry of over"):
        preview_import(library, file)
    monkeypatch.setattr(entries, "MAX_ROWS", 3)
    with pytest.raises(UserError, match="limit of 3 rows"):
        preview_import(library, files.write_itunes(file, rows))


def test_for_you_uses_an_import_before_the_model_has_caught_up(_analysed, tmp_path):
    library = Library.open(shutil.copy(_analysed, tmp_path / "analysed.db"))
    model = recommender_for(library).model
    bring(
        library, files.write_itunes(tmp_path / "a.xml", [Row("", "Calm A", "calm song 0", plays=5)])
    )
    mix, forgotten = for_you(Recommender(library, model), RecommendOptions())
    assert {pick.seed for pick in mix.picks} == {forgotten.picks[0].row}

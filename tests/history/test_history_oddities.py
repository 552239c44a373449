"""One odd byte, character or value in a file of history costs only itself."""

import json
import sqlite3
from contextlib import closing

import pytest

from musrec_desktop.history.importing.formats import xml_files
from musrec_desktop.history.importing.formats.reading import read_history
from musrec_desktop.history.importing.preview import preview_import
from musrec_desktop.metadata.playlist_formats import read_playlist
from tests import history_files as files
from tests.factories import add_track
from tests.history_files import PLAYED, Row

ROWS = [
    Row("/a.mp3", "Björk", "Jóga", "Homogenic", 200, plays=3, stars=4),
    Row("/b.mp3", "Кино", "Odd", "Ночь", 100, plays=7, stars=1),
]
XML_WRITERS = [files.write_itunes, files.write_rhythmbox]


def replaced(path, old, new):
    assert old in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old, new))
    return path


def names(history):
    return [(song.artist, song.title) for song, _ in history.totals]


@pytest.mark.parametrize("write", XML_WRITERS)
@pytest.mark.parametrize(
    ("odd", "read"),
    [
        (b"\xe9 \xff \xc0", "\ufffd \ufffd \ufffd"),
        (b"\x00\x07", ""),
        ("\ufffe\uffff".encode(), ""),
        (b"&#0;&#x1B;&#55357;&#xFFFF;&#99999999;", ""),
        (b"R&B & &amp; &#38; &#233;&#x1F3B5;", "R&B & & & é🎵"),
    ],
)
def test_an_odd_character_changes_no_other_name(tmp_path, write, odd, read):
    path = replaced(write(tmp_path / "library.xml", ROWS), b"Odd", b"Odd" + odd)
    assert names(read_history(path)) == [("Björk", "Jóga"), ("Кино", f"Odd{read}")]


def test_a_reference_may_straddle_two_chunks(tmp_path, monkeypatch):
    path = files.write_rhythmbox(tmp_path / "library.xml", ROWS)
    replaced(path, b"Odd", b"&#233;&#x1B;&amp;& " * 50)
    for size in range(100, 120):
        monkeypatch.setattr(xml_files, "_CHUNK", size)
        assert names(read_history(path))[1] == ("Кино", "é&& " * 50)


@pytest.mark.parametrize(
    ("declared", "saved"),
    [("KOI8-R", "koi8-r"), ("UTF-8", "utf-16"), ("UTF-16", "utf-8"), ("nonsense", "utf-8")],
)
def test_the_declared_encoding_holds_unless_it_cannot_be_true(tmp_path, declared, saved):
    path = files.write_itunes(tmp_path / "library.xml", ROWS[1:])
    path.write_bytes(path.read_text("utf-8").replace("UTF-8", declared).encode(saved))
    assert names(read_history(path)) == [("Кино", "Odd")]


def test_a_playlist_in_xml_is_read_as_declared_too(tmp_path):
    (tmp_path / "a.xspf").write_bytes(
        b'<?xml version="1.0" encoding="UTF-8"?><playlist><title>\xe9 \xff \xc0</title><trackList>'
        + "<track><location>Jóga.mp3</location></track></trackList></playlist>".encode()
    )
    assert read_playlist(tmp_path / "a.xspf").paths == ["Jóga.mp3"]


@pytest.mark.parametrize("odd", [b"\xe9 \xff", b"\\ud83d", b"\t"])
def test_an_odd_character_in_json_changes_no_other_name(tmp_path, odd):
    records = [{"artist": row.artist, "track": row.title, "date": PLAYED} for row in ROWS]
    (tmp_path / "a.json").write_text(json.dumps(records, ensure_ascii=False), "utf-8")
    first, second = read_history(replaced(tmp_path / "a.json", b"Odd", b"Odd" + odd)).scrobbles
    assert (str(first), second.artist) == ("Björk - Jóga", "Кино")
    assert second.title.encode().startswith(b"Odd")


@pytest.mark.parametrize("value", [b"1e30", b"nan", b"many"])
@pytest.mark.parametrize(
    ("write", "rating"), [(files.write_itunes, b">20<"), (files.write_rhythmbox, b">1<")]
)
def test_an_impossible_value_in_xml_is_left_out(tmp_path, write, rating, value):
    path = write(tmp_path / "library.xml", ROWS)
    for old in (rating, b">7<"):
        before, _, after = path.read_bytes().partition("Ночь".encode())
        path.write_bytes(before + "Ночь".encode() + after.replace(old, b">%s<" % value, 1))
    history = read_history(path)
    assert [(one.plays, one.rating) for _, one in history.totals] == [(3, 0.8), (0, 0)]
    assert history.impossible_values == 2


def test_the_preview_counts_what_is_left_out(empty_library, tmp_path):
    add_track(empty_library, "Odd", "Кино")
    path = files.write_strawberry(tmp_path / "strawberry.db", ROWS)
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("UPDATE songs SET rating = 4, length = 'long' WHERE title = 'Odd'")
    changes = preview_import(empty_library, path).changes
    assert changes.startswith("New: 1 play count, 1 added date")
    assert changes.endswith("Left out: 2 impossible values.")


@pytest.mark.parametrize("holder", ["listen", "track_metadata", "additional_info"])
def test_a_love_without_an_mbid_is_named_by_its_listen(tmp_path, holder):
    details = {"duration": "3:20"}
    metadata = {"artist_name": "Björk", "track_name": "Jóga", "additional_info": details}
    listen = {"listened_at": PLAYED, "track_metadata": metadata}
    holders = {"listen": listen, "track_metadata": metadata, "additional_info": details}
    holders[holder]["recording_msid"] = "msid"
    love = {"recording_msid": "msid", "recording_mbid": None, "score": 1, "created": PLAYED}
    (tmp_path / "a.jsonl").write_text(f"{json.dumps(love)}\n{json.dumps(listen)}\n")
    ((song, totals),) = read_history(tmp_path / "a.jsonl").totals
    assert (str(song), totals.loved) == ("Björk - Jóga", True)

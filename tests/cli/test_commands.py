import gc
import os
import re
import shutil
import subprocess
import sys

import pytest

from musrec_desktop.history.listening import Listen, record_listen
from musrec_desktop.library.backups import back_up_if_due
from musrec_desktop.playlists.stored import all_playlists
from musrec_desktop.recommend.method_names import METHODS
from tests.factories import add_track, by_title
from tests.stand_in import KEY
from tests.systems import LATIN_1_E, native


def titles(answer):
    return [result["title"] for result in answer["results"]]


def test_scan_names_bad_files_and_list_reports_every_track(musrec, music, tmp_path):
    odd_name = tmp_path / "new" / f"H{LATIN_1_E}mophiles.flac"
    odd_name.parent.mkdir()
    shutil.copy(music / "Calm A/calm0.flac", odd_name)
    (tmp_path / "new/bad.mp3").write_text("not music")
    at = tmp_path / "fresh.db"
    code, out, err = musrec("scan", tmp_path / "new", "--jobs", 1, at=at)
    assert (code, out) == (0, "")
    assert "bad.mp3: The file is damaged or is not audio" in err
    good, bad = musrec("list", "--json", at=at).lines
    assert good.items() >= {
        "id": 1, "path": str(odd_name), "artist": "Calm A", "title": "calm song 0",
        "album": "Calm A album", "duration": 4.0, "status": "ready", "start": 0,
        "album_artist": None, "composer": None, "genres": ["Ambient"], "year": 1990, "disc": None,
        "number": 1,
    }.items()  # fmt: skip
    assert bad["status"] == "failed"
    answers = musrec("similar", "--each", "--json", odd_name, bad["path"], at=at).lines
    assert [answer["results"] for answer in answers] == [[], []]


@pytest.mark.parametrize("method", METHODS)
def test_similar_and_tags_answer_once_a_file_in_order(musrec, music, method):
    files = [str(music / "Harsh C/harsh5.flac"), str(music / "Calm A/calm0.flac")]
    answers = musrec("similar", *files, "--each", "-n", 1, "--method", method, "--json").lines
    assert [answer["seeds"] for answer in answers] == [files[:1], files[1:]]
    assert set(answers[0]["results"][0]) == {"path", "artist", "title", "score", "why"}
    assert titles(answers[1])[0].startswith("calm")
    untagged, tagged = musrec("tags", *files, "-n", 2, "--method", method, "--json").lines
    assert [tag["source"] for tag in untagged["tags"]] == ["inferred"] * 2
    assert tagged["tags"][0].items() >= {"name": "ambient", "weight": 100, "source": "file"}.items()


def test_tables_are_the_default(musrec, music):
    assert musrec("list", "artist:harsh", "-tag:nothing", "year:2015").out.split("\n")[:2] == [
        "Artist   Title         Album          Length  Status",
        "Harsh C  harsh song 5  Harsh C album  0:04    ready",
    ]
    assert "both ambient" in musrec("similar", music / "Calm A/calm0.flac").out


def test_imported_tags_show_at_once_and_export_round_trips(musrec, music, tmp_path):
    (tmp_path / "in.csv").write_text("artist,title,tag,weight\ncalm c,,=rainy,70\n")
    assert "Imported 1 tag for 2 tracks" in musrec("import-tags", tmp_path / "in.csv").err
    (answer,) = musrec("tags", music / "Calm C/calm4.flac", "-n", 0, "--json").lines
    assert [(tag["name"], tag["weight"], tag["source"]) for tag in answer["tags"]] == [
        ("=rainy", 70, "import")
    ]
    musrec("export-tags", tmp_path / "out.csv")
    assert "Calm C,calm song 4,'=rainy,70" in (tmp_path / "out.csv").read_text("utf-8")
    assert "for 14 tracks." in musrec("import-tags", tmp_path / "out.csv").err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["scan", "/no/such"], native("no folder /no/such")),
        (["scna"], "neither a command"),
        (["list", "--jsno"], "--jsno"),
        (["tags", "/no/such.mp3"], native("no file /no/such.mp3")),
        (["tags", __file__], "not a track in the library"),
        (["similar", "--method", "magic", "x"], "--method"),
        (["similar", "--query", "zzz"], "No track to start from"),
        (["radio", "--tag", "zzz"], "No track has the tag"),
        (["import-tags", __file__], "no row names the columns"),
        (["export-tags", "/no/such/tags.csv"], f"no folder {os.path.realpath('/no/such')}"),
        (["for-you"], "Nothing is known of your taste"),
        (["list", "caf\udce9"], "“caf\ufffd” is not UTF-8 text"),
        (["smart-playlist", "caf\udce9", "calm"], "is not UTF-8 text"),
        (["radio", "--tag", "calm", "--save", "caf\udce9"], "is not UTF-8 text"),
    ],
)
def test_a_mistake_gets_one_clear_line(musrec, words, cause):
    code, out, err = musrec(*words)
    assert code and not out
    assert cause in err and err.count("\n") == 1


@pytest.mark.parametrize(
    "words", [["--", "-a.mp3", "b.mp3"], ["--", "b.mp3", "-a.mp3"], ["b.mp3", "--", "-a.mp3"]]
)
def test_a_file_whose_name_starts_with_a_dash_opens(musrec, tmp_path, monkeypatch, words):
    opened, names = [], [word for word in words if word != "--"]
    monkeypatch.setattr(
        "musrec_desktop.cli.window.launch", lambda _, paths, restoring: opened.extend(paths)
    )
    monkeypatch.chdir(tmp_path)
    for name in names:
        (tmp_path / name).touch()
    assert (musrec(*words).code, opened) == (0, [tmp_path / name for name in names])


def test_discovery_from_the_command_line(musrec, music, library, tmp_path):
    calm, harsh = music / "Calm A/calm0.flac", music / "Harsh A/harsh0.flac"
    (steered,) = musrec(
        "similar", "--query", "album:calm", "--more", "techno", "--less", "metal", "-n", 2, "--json"
    ).lines
    assert {title[:4] for title in titles(steered)} == {"beat"}
    (others,) = musrec("similar", calm, "--other-artists", "--json").lines
    assert "calm song 1" not in titles(others)
    (radio,) = musrec("radio", "--tag", "Techno", "-n", 3, "--json").lines
    assert [title[:4] for title in titles(radio)] == ["beat"] * 3

    (trip,) = musrec("journey", calm, harsh, "-n", 5, "--json", "--save", "Trip").lines
    assert (titles(trip)[::4], len(all_playlists(library)[0].track_ids)) == (
        ["calm song 0", "harsh song 0"],
        5,
    )
    musrec("export-playlist", "trip", tmp_path / "trip.m3u8")
    assert "Imported 5 tracks" in musrec("import-playlist", tmp_path / "trip.m3u8").err

    record_listen(library, Listen(by_title(library)["beat song 0"].id, 1, played=True))
    (mix,) = musrec("for-you", "-n", 2, "--json").lines
    assert [title[:4] for title in titles(mix)] == ["beat"] * 2


def test_the_map_stays_put_as_tracks_are_added(musrec, library, scan, music, tmp_path):
    def spots():
        return [(point["path"], point["x"], point["y"]) for point in musrec("map", "--json").lines]

    before = spots()
    scan(library, shutil.copytree(music / "Calm A", tmp_path / "more"))
    assert (len(before), spots()[:-2]) == (18, before)


def test_a_blind_test_scores_its_hidden_method(musrec):
    (result,) = musrec("blind-test", "--json", typed="5\ny\n4\nn\n3\nn\n2\nn\n1\nn\n").lines
    assert result == {"method": result["method"], "ratings": 5, "quality": 3, "novelty": 0.8}


def test_fetch_tags_sends_nothing_without_consent(musrec, music, service, monkeypatch):
    monkeypatch.setenv("LASTFM_API_KEY", KEY)
    service.lastfm.tags["artist", "Calm C", ""] = {"drone": 100}
    code, _, err = musrec("fetch-tags", typed="n\n")
    assert (code, service.connections) == (1, 0)
    assert "will send Last.fm the artist, album and title" in err
    assert "had tags for 1 name" in musrec("fetch-tags", typed="y\n").err
    assert "last.fm" in musrec("tags", music / "Calm C/calm4.flac").out


def test_commands_import_neither_qt_nor_librosa(library, music):
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "musrec_desktop",
        "--library",
        library.path,
    ]
    imported = subprocess.run(
        [*command, "similar", music / "Calm A/calm0.flac"],
        capture_output=True,
        text=True,
        check=True,
    ).stderr
    assert "numpy" in imported
    assert not any(name in imported for name in ("PySide6", "librosa", "onnxruntime", "httpx"))


def test_forgetting_says_whose_history_is_lost(musrec, music, tmp_path):
    (folder := tmp_path / "new").mkdir()
    for number in (0, 1):
        shutil.copy(music / f"Calm A/calm{number}.flac", folder)
    words, at = ["scan", folder, "--jobs", 1, "--forget-missing"], tmp_path / "fresh.db"
    assert "No history was lost." in musrec(*words, at=at).err
    (folder / "calm0.flac").unlink()
    assert "The history of 1 track went too." in musrec(*words, at=at).err


def test_a_scan_in_which_most_files_fail_is_no_success(musrec, tmp_path):
    for number in range(10):
        (tmp_path / f"{number}.mp3").write_text("locked")
    code, _, err = musrec("scan", tmp_path, "--jobs", 1, at=tmp_path / "fresh.db")
    assert code == 1
    assert err.endswith("Most files could not be read: 10 of 10 failed.\n")


def test_restore_waits_until_nothing_has_the_library_open(musrec, library):
    back_up_if_due(library)
    assert "open elsewhere" in musrec("restore", "--yes").err
    library.db.close()
    assert "set-aside" in musrec("restore", "--yes").err
    assert len(musrec("list", "--json").lines) == 18


def test_a_song_named_as_the_output_is_refused_before_any_work(musrec, library, music, tmp_path):
    song = shutil.copy(music / "Calm A/calm0.flac", tmp_path)
    code, out, err = musrec("similar", "--save", "Mix", "--m3u", song, music / "Calm A/calm1.flac")
    assert (code, out, all_playlists(library)) == (1, "", [])
    assert "music file" in err
    assert "library" in musrec("export-tags", library.path).err
    assert len(musrec("list", "--json").lines) == 18


def test_a_command_that_writes_backs_up(musrec, library, music):
    musrec("similar", "--save", "Mix", music / "Calm A/calm1.flac")
    library.db.close()
    library.path.write_bytes(b"")
    assert "musrec restore" in musrec("list").err
    gc.collect()  # the earlier commands' connections
    musrec("restore", "--yes")
    assert musrec("similar", "--playlist", "Mix").code == 0


def test_accented_playlists_work_in_an_ascii_locale(library, tmp_path):
    add_track(library, "Jóga", path="Jóga.mp3")
    (tmp_path / "Été.m3u8").write_text("Jóga.mp3\nDéjà.mp3\n", "utf-8")
    ascii_locale = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    for words in (
        ["import-playlist", tmp_path / "Été.m3u8"],
        ["export-playlist", "Été", tmp_path / "out.m3u8"],
    ):
        command = [sys.executable, "-m", "musrec_desktop", "--library", library.path, *words]
        subprocess.run(command, env=ascii_locale, check=True, capture_output=True)
    assert (tmp_path / "out.m3u8").read_text("utf-8").endswith(native("/Jóga.mp3\n"))


def test_the_help_loads_no_command_and_every_command_has_its_own(musrec):
    command = [sys.executable, "-X", "importtime", "-m", "musrec_desktop", "--help"]
    shown = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "numpy" not in shown.stderr
    names = re.findall(r"^  (\w[\w-]+)  ", shown.stdout.partition("Commands:")[2], re.MULTILINE)
    assert {"scan", "for-you"} < set(names)
    for name in names:
        assert f"Usage: musrec {name}" in musrec(name, "--help").out

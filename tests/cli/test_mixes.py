import pytest

from musrec_desktop.library.database import Library


@pytest.fixture
def run(musrec, varied_library, tmp_path):
    varied_library.back_up(tmp_path / "varied.db")
    return lambda *words: musrec(*words, at=Library.open(tmp_path / "varied.db").path)


def test_mix_fills_a_length_names_what_it_understood_and_saves(run, tmp_path):
    m3u = tmp_path / "dinner.m3u8"
    words = ["mellow", "jazz,", "no", "vocals,", "zzz"]
    outcome = run("mix", *words, "--minutes", 30, "--json", "--save", "Dinner", "--m3u", m3u)
    (answer,) = outcome.lines
    assert (answer["understood"], answer["unknown"]) == (["mellow", "jazz", "no vocals"], ["zzz"])
    assert "Did not know “zzz”" in outcome.err
    saved = run("list", "--playlist", "dinner", "--json").lines
    assert [track["path"] for track in saved] == [entry["path"] for entry in answer["results"]]
    assert sum(track["duration"] for track in saved) == pytest.approx(1800, rel=0.03)
    assert all(track["vocals"] < 50 for track in saved)
    assert m3u.read_text().count("#EXTINF") == len(saved)
    assert run("mix", "calm", "--seed", 1) == run("mix", "calm", "--seed", 1) != run("mix", "calm")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["mix", "zzz"], "Did not know “zzz”. Name a mood"),
        (["mix", "jazz", "1930s"], "No track matches “30s”"),
        (["mix", "calm", "--minutes", "nan"], "not a number"),
        (["mix", "calm", "--only", "genr:jazz"], "did you mean genre:"),
        (["smart-playlist", "Bad", "bpm:fast"], "not a value for bpm"),
        (["smart-playlist", "Absent", "--delete"], "no smart playlist named"),
    ],
)
def test_a_mistake_gets_one_line(run, words, message):
    code, out, err = run(*words)
    assert code and not out and message in err and err.count("\n") == 1


def test_a_smart_playlist_is_saved_replaced_listed_and_deleted(run):
    run("smart-playlist", "Old jazz", "genre:folk")
    run(
        "smart-playlist", "old jazz", "genre:jazz", "-year:>1980", "--order", "-year", "--tracks", 3
    )
    (shown,) = run("smart-playlist", "Old Jazz", "--json").lines
    assert (shown["query"], shown["order"], shown["tracks"]) == (
        "genre:jazz -year:>1980",
        "-year",
        3,
    )
    assert len(run("list", "--playlist", "old jazz", "genre:jazz year:<1981", "--json").lines) == 3
    run("smart-playlist", "old jazz", "--delete")
    assert len(run("smart-playlist", "--json").lines) == 4

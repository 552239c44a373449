from musrec_desktop.history.listening import set_opinions, set_stars
from musrec_desktop.library.fields import Opinion
from musrec_desktop.playlists.stored import create_playlist
from tests.factories import by_title
from tests.history_files import Row, write_itunes


def history_of(musrec, title):
    (line,) = musrec("list", f'title:"{title}"', "--json").lines
    return [line[key] for key in ("plays", "rating", "loved", "added", "last_played")]


def test_history_is_previewed_imported_listed_and_undone(musrec, tmp_path):
    rows = [Row("/x/1", "Calm A", "calm song 0", plays=4, stars=4, loved=True), Row("", "A", "B")]
    file, before = write_itunes(tmp_path / "Library.xml", rows), history_of(musrec, "calm song 0")
    assert before[:3] == [0, None, False] and before[4] is None
    preview = musrec("import-history", file, "--dry-run", "--json")
    assert [line["matched_by"] for line in preview.lines] == ["names", None]
    assert "Not found: A - B" in preview.err and "1 rating, 1 love" in preview.err
    assert history_of(musrec, "calm song 0") == before
    assert musrec("import-history", file).code == 0
    assert history_of(musrec, "calm song 0") == [
        4, 4, True, "2014-05-13T16:53:20+00:00", "2020-09-13T12:27:00+00:00",
    ]  # fmt: skip
    assert len(musrec("list", "rating:>=4 played:>1y added:>1y plays:4", "--json").lines) == 1
    assert "Undid the import from iTunes" in musrec("import-history", "--undo").err
    assert history_of(musrec, "calm song 0") == before
    assert musrec("import-history").code == 2


def test_for_you_names_its_causes_and_forgets_only_what_is_old(musrec, library, tmp_path):
    rows = [
        Row("", "Calm A", "calm song 0", loved=True, plays=1),
        Row("", "Beat A", "beat song 0", plays=9),
    ]
    musrec("import-history", write_itunes(tmp_path / "Library.xml", rows))
    tracks = by_title(library)
    set_opinions(library, {tracks["harsh song 0"].id: Opinion.LOVED})
    set_stars(library, {tracks["harsh song 2"].id: 5})
    *mixes, forgotten = musrec("for-you", "--json").lines
    assert {result["why"] for mix in mixes for result in mix["results"]} == {
        "because you love calm song 0 by Calm A",
        "because you played beat song 0 by Beat A 9 times",
        "because you love harsh song 0 by Harsh A",
        "because you gave 5 stars to harsh song 2 by Harsh B",
    }
    assert {result["title"]: result["why"][:-1] for result in forgotten["results"]} == {
        "calm song 0": "you love it; last played 2020-09-1",
        "beat song 0": "you played it 9 times; last played 2020-09-1",
    }


def test_a_playlist_is_copied_with_its_music(musrec, library, tmp_path):
    create_playlist(library, "Run", [by_title(library)["beat song 1"].id])
    m3u = tmp_path / "phone/Music/run.m3u8"
    assert "needs --copy" in musrec("export-playlist", "Run", m3u, "--convert", "mp3").err
    assert "Copied 1 track." in musrec("export-playlist", "Run", m3u, "--copy").err
    entry = m3u.read_text().splitlines()[-1]
    assert entry == "Beat A/Beat A album/02 beat song 1.flac" and (m3u.parent / entry).is_file()

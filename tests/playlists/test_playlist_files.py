from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from musrec_desktop.errors import UserError
from musrec_desktop.library.database import Library
from musrec_desktop.metadata.m3u import write_m3u
from musrec_desktop.playlists.playlist_files import import_playlist
from tests.factories import add_track
from tests.systems import IS_WINDOWS, LATIN_1_E


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_other_players_playlists_find_their_tracks(empty_library, tmp_path, encoding):
    for path in ("Björk/Début/01 Human.mp3", "Air/Moon/01.mp3", "Low/Trust/01.mp3", "a b.mp3"):
        add_track(empty_library, "x", path=path)
    lines = [
        "#EXTM3U", "", "#EXTINF:1,x", r"D:\Music\BJÖRK\Début\01 Human.mp3", r"..\Air\Moon\01.mp3",
        f"{tmp_path}/Low/Trust/01.mp3", (tmp_path / "a b.mp3").as_uri(), "../Air/Moon/01.mp3",
        "01.mp3", r"E:\Other\Album\01.mp3", "http://radio.example/a b.mp3",
    ]  # fmt: skip
    (tmp_path / "lists").mkdir()
    (tmp_path / "lists/Evening.m3u").write_bytes("\r\n".join(lines).encode(encoding))
    playlist, missing = import_playlist(empty_library, tmp_path / "lists/Evening.m3u")
    assert (playlist.name, playlist.track_ids, missing) == ("Evening", (1, 2, 3, 4, 2), lines[-3:])


def test_a_playlist_that_matches_nothing_says_so(empty_library, tmp_path):
    (tmp_path / "a.m3u").write_text("elsewhere.mp3\n")
    with pytest.raises(UserError, match="None of the 1 entries"):
        import_playlist(empty_library, tmp_path / "a.m3u")


odd_text = st.sampled_from(
    [LATIN_1_E, "\n", "#", " ", "%20", "\\", '"', "file:", "é", "音", "a"]
).filter(
    lambda text: not IS_WINDOWS or not set(text) & set('\n\\":')  # which its names cannot hold
)


@given(st.lists(st.lists(odd_text, max_size=4).map("".join), min_size=1, max_size=3, unique=True))
def test_any_names_survive_export_and_import(tmp_path_factory, names):
    library = Library.open(tmp_path_factory.mktemp("names") / "library.db")
    tracks = [add_track(library, "x", path=f"{name}.mp3") for name in names]
    write_m3u(library.path.with_name("a.m3u8"), tracks)
    assert import_playlist(library, library.path.with_name("a.m3u8")).playlist.track_ids == tuple(
        track.id for track in tracks
    )


@pytest.mark.parametrize(
    "name", ["SØLV - Tide", "Abé - Tide", "Señal - Río", "Kelp - Voilà", "5%25"]
)
@pytest.mark.parametrize("spell", [lambda text: text.encode("cp1252"), lambda t: quote(t).encode()])
def test_short_windows_playlists_and_vlcs_addresses(empty_library, tmp_path, name, spell):
    for path in ("Plain.mp3", f"{name}.mp3"):
        add_track(empty_library, "x", path=path)
    (tmp_path / "a.m3u").write_bytes(b"#EXTM3U\r\nPlain.mp3\r\n%s.mp3\r\n" % spell(name))
    assert import_playlist(empty_library, tmp_path / "a.m3u").playlist.track_ids == (1, 2)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[playlist]\nFile1=http://radio.example/live\n", "web addresses"),
        ("unscanned.mp3\n", "add the folder"),
        ("a.m3u\n", "not a kind of file that musrec plays"),
        ("gone.mp3\n", "no file is where it says, such as gone.mp3"),
    ],
)
def test_a_refusal_names_the_cause(empty_library, tmp_path, text, cause):
    (tmp_path / "unscanned.mp3").touch()
    (tmp_path / "a.m3u").write_text(text)
    with pytest.raises(UserError, match=cause):
        import_playlist(empty_library, tmp_path / "a.m3u")

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mutagen.id3 import ID3, SYLT

from musrec_desktop.errors import UserError
from musrec_desktop.metadata.lyrics import parse_lyrics, read_lyrics
from tests.audio_files import sound, write_audio


def test_lrc_as_editors_write_it():
    text = (
        "[ti:Song]\r\n[offset: +500]\r\n\r\n[00:12.5][1:02.250] Chorus <00:13.00>again\r\n"
        "[00:03:07]First [sic]\r\n[00:20]\r\n"
    )
    assert parse_lyrics(text) == [
        (2570, "First [sic]"),
        (12_000, "Chorus again"),
        (19_500, ""),
        (61_750, "Chorus again"),
    ]


def test_plain_lyrics_keep_their_verses_and_headings():
    lines = parse_lyrics("\n[Verse: 1]\nOne\n\nTwo\n\n")
    assert lines == [(None, "[Verse: 1]"), (None, "One"), (None, ""), (None, "Two")]


@given(
    st.lists(
        st.tuples(
            st.integers(0, 10**7),
            st.text("abé 語", min_size=1).map(lambda text: "x".join(text.split()) or "x"),
        ),
        min_size=1,
    )
)
def test_timed_lines_come_back_in_order(lines):
    text = "\n".join(
        f"[{ms // 60_000}:{ms // 1000 % 60:02}.{ms % 1000:03}]{words}" for ms, words in lines
    )
    assert parse_lyrics(text) == sorted(lines, key=lambda line: line[0])


@pytest.mark.parametrize("suffix", ["mp3", "flac", "m4a"])
def test_timed_lyrics_beside_a_file_win_over_plain_ones_in_it(tmp_path, suffix):
    song = write_audio(tmp_path / f"a.b.{suffix}", sound("calm", seconds=0.2), lyrics="Inside")
    assert read_lyrics(bytes(song)) == [(None, "Inside")]
    song.with_suffix(".lrc").write_text("[00:01.00]Déjà vu", "utf-16")
    assert read_lyrics(bytes(song)) == [(1000, "Déjà vu")]


def test_synchronised_frames_and_the_limit(tmp_path):
    song = write_audio(tmp_path / "a.mp3", sound("calm", seconds=0.2), lyrics="Plain")
    id3 = ID3(song)
    id3.add(SYLT(encoding=3, format=2, type=1, text=[("One", 100), ("Two", 900)]))
    id3.save()
    assert read_lyrics(bytes(song)) == [(100, "One"), (900, "Two")]
    song.with_suffix(".lrc").write_text("la " * 400_000)
    with pytest.raises(UserError, match="limit of 1 MB"):
        read_lyrics(bytes(song))

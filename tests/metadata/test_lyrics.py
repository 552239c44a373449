import mutagen
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mutagen.id3 import ID3, SYLT

from musrec_desktop.errors import UserError
from musrec_desktop.metadata.lyrics import lrc_text, parse_lyrics, read_lyrics
from tests.audio_files import sound, write_audio

BOAT = [(1000, "Row the boat"), (4000, "Mind the tide")]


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


@pytest.mark.parametrize(
    "text",
    [
        "[00:01.00]Row [00:01.50]the [00:02.00]boat[00:03.00]\n[00:04.00]Mind the tide[00:06.00]",
        "[00:01.000]v1: <00:01.000>Row <00:01.500>the boat\n[00:04.000]v2:<00:04.000>Mind the tide",
        "[00:01.00]M: Row the boat\n[00:04.00]F: Mind the tide",
        "[0:00:01.00]Row the boat\n[0:00:04.00]Mind the tide",
    ],
)
def test_word_times_and_singers_are_not_shown(text):
    assert parse_lyrics(text) == BOAT


@pytest.mark.parametrize("suffix", ["mp3", "wav", "aiff"])
@pytest.mark.parametrize(
    "parts", ["Row| the| bo|at|\nMind| the tide", "Row |the |bo|at\n|Mind |the tide"]
)
def test_syllables_are_joined_into_lines(tmp_path, suffix, parts):
    song = mutagen.File(
        write_audio(tmp_path / f"a.{suffix}", sound("calm", seconds=0.2), title="a")
    )
    text = list(zip(parts.split("|"), [1000, 1200, 1400, 1600, 4000, 4400], strict=True))
    song.tags.add(SYLT(encoding=3, format=2, type=1, text=text))
    song.save()
    assert read_lyrics(song.filename.encode()) == BOAT


@pytest.mark.parametrize("suffix", ["mp3", "flac", "opus", "ogg", "wv", "wma"])
def test_a_field_named_with_its_language(tmp_path, suffix):
    muxed = {"lyrics-eng": lrc_text(BOAT)}
    song = write_audio(tmp_path / f"a.{suffix}", sound("calm", seconds=0.2), muxed=muxed)
    assert read_lyrics(bytes(song)) == BOAT


@pytest.mark.parametrize("name", ["a.txt", "a.TXT", "a.flac.lrc", "Lyrics/a.lrc"])
def test_files_beside_a_song(tmp_path, name):
    song = write_audio(tmp_path / "a.flac", sound("calm", seconds=0.2))
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("Row the boat\nMind the tide\n")
    assert read_lyrics(bytes(song)) == [(None, "Row the boat"), (None, "Mind the tide")]


def test_a_text_file_gives_way_to_the_songs_own_lyrics_and_may_be_anything(tmp_path):
    song = write_audio(tmp_path / "a.flac", sound("calm", seconds=0.2), lyrics="Inside")
    for data in (b"Ripped by Kelp", bytes(range(256)) * 5000):
        song.with_suffix(".txt").write_bytes(data)
        assert read_lyrics(bytes(song)) == [(None, "Inside")]

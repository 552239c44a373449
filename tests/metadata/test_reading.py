import os

import mutagen
import pytest
from mutagen.id3 import POPM, TCON, TIT2, TPE1, TXXX

from musrec_desktop.metadata.reading import read_metadata
from musrec_desktop.metadata.record import metadata_from_names
from tests.audio_files import CODECS, sound, write_audio

SAMPLES = sound("calm", seconds=1)


def read(path, encoding=""):
    return read_metadata(os.fsencode(path), b"", encoding)


@pytest.mark.parametrize("suffix", CODECS)
def test_every_formats_fields_are_read(tmp_path, suffix):
    fields = {
        "title": "Eple",
        "artist": "Røyksopp",
        "album": "Melody",
        "year": 2001,
        "track": 2,
        "genres": ["Pop", "Jazz"],
    }
    found = read(write_audio(tmp_path / f"a{suffix}", SAMPLES, **fields))
    assert found[:3] == ("Eple", "Røyksopp", "Melody")
    assert (found.year, found.number, found.genre_lines) == (2001, 2, "Pop\nJazz")
    assert found.duration == pytest.approx(1, abs=0.2)


@pytest.mark.parametrize("suffix", CODECS)
def test_the_rarer_fields_are_read_as_another_library_writes_them(tmp_path, suffix):
    fields = {"disc": 2, "disctotal": 3, "comp": True, "mb_trackid": "t-1", "mb_artistid": "a-1"}
    gains = {"rg_track_gain": -6.25, "r128_album_gain": -8.5}
    found = read(write_audio(tmp_path / f"a{suffix}", SAMPLES, title="x", **fields, **gains))
    assert (found.disc, found.album_artist) == (2, "Various Artists")
    assert (found.recording_mbid, found.artist_mbid) == ("t-1", "a-1")
    assert (found.track_gain, found.album_gain) == (-6.25, -3.5)


@pytest.mark.parametrize("date", ["2001", "2001-09-03", "20010903", "3/9/2001"])
def test_the_year_is_found_in_any_date(tmp_path, date):
    file = mutagen.File(write_audio(tmp_path / "a.flac", SAMPLES))
    file["DATE"] = date
    file.save()
    assert read(tmp_path / "a.flac").year == 2001


def test_id3_2_3_with_its_utf_16_is_read(tmp_path):
    path = write_audio(tmp_path / "a.mp3", SAMPLES, title="Жёлтый", year=1999, albumartist="B")
    tags = mutagen.File(path).tags
    tags.add(TPE1(text=["One", "二"]))
    tags.add(TXXX(desc="REPLAYGAIN_TRACK_GAIN", text="-3 dB"))
    tags.update_to_v23()
    tags.save(path, v1=2, v2_version=3, v23_sep=None)
    found = read(path)
    assert (found.title, found.year, found.album_artist) == ("Жёлтый", 1999, "B")
    assert (found.artist_lines, found.track_gain) == ("One\n二", -3)


def test_id3_2_2_and_id3_1_are_read(tmp_path):
    path = write_audio(tmp_path / "a.mp3", SAMPLES, options={"id3v2_version": "0"})
    mutagen.File(path).delete()
    audio = path.read_bytes()
    old = b"TAG" + b"".join(t.ljust(30, b"\0") for t in (b"x", b"y", b"z"))
    old = (old + b"1987").ljust(127, b"\0") + b"\x11"
    path.write_bytes(audio + old)
    assert read(path)[:5] == ("x", "y", "z", "", "Rock")
    path.write_bytes(b"ID3\2\0\0\0\0\0\x0cTT2\0\0\6\0Title" + audio + old)
    assert (*read(path)[:3], read(path).year) == ("Title", "y", "z", 1987)


def test_id3_genre_numbers_several_artists_and_ratings(tmp_path):
    file = mutagen.File(write_audio(tmp_path / "a.mp3", SAMPLES))
    for frame in TIT2(text="x"), TCON(text="(17)"), TPE1(text=["One", "Two"]), POPM(rating=196):
        file.tags.add(frame)
    file.save()
    found = read(tmp_path / "a.mp3")
    assert (found.genre_lines, found.artist_lines, found.rating) == ("Rock", "One\nTwo", 0.8)


@pytest.mark.parametrize(
    ("field", "value"), [("RATING", "80"), ("RATING", "4"), ("FMPS_RATING", "0.8")]
)
def test_ratings_on_every_scale(tmp_path, field, value):
    file = mutagen.File(write_audio(tmp_path / "a.flac", SAMPLES))
    file[field] = value
    file.save()
    assert read(tmp_path / "a.flac").rating == 0.8


@pytest.mark.parametrize(
    ("text", "encoding"), [("Группа крови", "cp1251"), ("戦場のメリー", "cp932")]
)
def test_legacy_text_is_repaired_by_naming_its_encoding(tmp_path, text, encoding):
    path = write_audio(
        tmp_path / "a.mp3", SAMPLES, title=text.encode(encoding).decode("latin-1"), album="Жёлтый"
    )
    assert read(path).title != text
    assert (read(path, encoding).title, read(path, encoding).album) == (text, "Жёлтый")


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        (
            b"Low/Secret Name/03 Weight of Water.mp3",
            ("Weight of Water", "Low", "Secret Name", 0, 3),
        ),
        (b"Low - Trust/CD 2/01. Canada.flac", ("Canada", "Low", "Trust", 2, 1)),
        (b"Nena_-_99_Luftballons.ogg", ("99 Luftballons", "Nena", "", 0, 0)),
        (b"1979.mp3", ("1979", "", "", 0, 0)),
        (b"H\xe9mophiles.flac", ("H\ufffdmophiles", "", "", 0, 0)),
    ],
)
def test_names_and_folders_stand_in_for_missing_fields(path, expected):
    found = metadata_from_names(path)
    assert (found.title, found.artist_lines, found.album, found.disc, found.number) == expected

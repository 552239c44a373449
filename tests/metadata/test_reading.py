import os
import struct

import mutagen
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mutagen.apev2 import APEv2
from mutagen.id3 import PCNT, POPM, RVA2, TCON, TIT2, TPE1, TXXX

from musrec_desktop.audio.decode import read_samples
from musrec_desktop.metadata.reading import read_metadata
from musrec_desktop.metadata.record import metadata_from_names
from tests.audio_files import CODECS, id3v2, sound, wrap, write_audio
from tests.systems import native, not_on_windows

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
        (b"Low/Trust/disc_02/Canada.flac", ("Canada", "Low", "Trust", 2, 0)),
        (b"Low/Trust/Disc Two - Dusk/Canada.flac", ("Canada", "Low", "Trust", 2, 0)),
        (b"Low/Disco 2000/Canada.flac", ("Canada", "Low", "Disco 2000", 0, 0)),
        (b"Nena_-_99_Luftballons.ogg", ("99 Luftballons", "Nena", "", 0, 0)),
        (b"1979.mp3", ("1979", "", "", 0, 0)),
        pytest.param(
            b"H\xe9mophiles.flac",
            ("H\ufffdmophiles", "", "", 0, 0),
            marks=not_on_windows("its names are always text"),
        ),
    ],
)
def test_names_and_folders_stand_in_for_missing_fields(path, expected):
    found = metadata_from_names(native(path))
    assert (found.title, found.artist_lines, found.album, found.disc, found.number) == expected


def bare(path, samples=SAMPLES, **options):
    return write_audio(path, samples, options={"id3v2_version": "0", **options})


def with_apev2(path, **fields):
    tag = APEv2()
    tag.update(fields)
    tag.save(path)
    return path


def with_fields(path, **fields):
    file = mutagen.File(write_audio(path, SAMPLES, title="x"))
    file.update(fields)
    file.save()
    return read(path)


OTHER_CODECS = {".mka": "flac", ".webm": "libopus", ".mp4": "aac", ".tta": "tta", ".caf": "alac"}


@pytest.mark.parametrize(("suffix", "codec"), (CODECS | OTHER_CODECS).items())
@pytest.mark.parametrize("disguise", ["", "ending", "id3"])
def test_a_containers_own_fields_are_read(tmp_path, suffix, codec, disguise):
    fields = {"title": "Marée", "author" if suffix == ".aiff" else "artist": "Kelp"}
    path = write_audio(tmp_path / f"a{suffix}", SAMPLES, codec=codec, muxed=fields)
    if disguise == "ending":
        path = path.rename(path.with_suffix(".flac" if suffix == ".mp3" else ".mp3"))
    elif disguise == "id3" and suffix in (".mp3", ".flac", ".ogg", ".wav", ".wv", ".tta"):
        assert read(wrap(path, id3v2(TALB=b"\0Tide", TIT2=b"\0 "))).album == "Tide"
    assert read(path)[:2] == ("Marée", "Kelp")
    assert read(path).duration == pytest.approx(1, abs=0.2)
    assert len(read_samples(bytes(path))) > 15_000


def test_dsf_is_read_and_decoded(tmp_path):
    blocks = b"\x69" * 4096 * 100
    form = struct.pack("<4sQ6IQ2I", b"fmt ", 52, 1, 0, 1, 1, 2_822_400, 1, 8 * len(blocks), 4096, 0)
    body, tag = form + struct.pack("<4sQ", b"data", 12 + len(blocks)) + blocks, id3v2(TIT2=b"\0Air")
    head = struct.pack("<4s3Q", b"DSD ", 28, 28 + len(body + tag), 28 + len(body))
    (path := tmp_path / "a.dsf").write_bytes(head + body + tag)
    assert (read(path).title, read(path).duration) == ("Air", pytest.approx(1.161, abs=0.001))
    assert len(read_samples(bytes(path))) > 15_000


def test_an_mp3s_tags_fill_each_others_gaps_in_order_of_trust(tmp_path):
    path = with_apev2(
        bare(tmp_path / "a.mp3"), Album="Tide", Artist="", REPLAYGAIN_TRACK_GAIN="-8,5 dB"
    )
    id3v1 = (
        b"TAG"
        + b"Cut".ljust(60, b"\0")
        + b"Ti".ljust(30, b"\0")
        + b"1998".ljust(34, b"\0")
        + b"\x11"
    )
    blank_then_filled = id3v2(junk=id3v2(TIT2=b"\0Harbour")[10:], TIT2=b"\0 ", TPE1=b"\0")
    found = read(wrap(path, blank_then_filled + id3v2(TPE1=b"\3Mar\xe9e", TIT2=b"\0Old"), id3v1))
    assert found[:5] == ("Harbour", "Marée", "Tide", "", "Rock")
    assert (found.year, found.track_gain) == (1998, -8.5)


@pytest.mark.parametrize("suffix", CODECS)
def test_a_collectors_fields_are_read_as_another_library_writes_them(tmp_path, suffix):
    fields = {
        "artist": "Abel & Voss", "artists": ["Abel", "Voss"], "artist_sort": "Abel, Zoe",
        "albumartist_sort": "Voss, Mara", "composers": ["Young"], "year": 2011,
        "original_year": 1971, "bpm": 120, "disctitle": "Dusk", "mb_albumid": "r-1",
        "composer_sort": "Young, Anna",
    }  # fmt: skip
    found = read(write_audio(tmp_path / f"a{suffix}", SAMPLES, title="x", **fields))
    assert (found.artist_names, found.composer, found.bpm) == ("Abel\nVoss", "Young", 120)
    assert (found.artist_sort, found.album_artist_sort) == ("Abel, Zoe", "Voss, Mara")
    assert (found.year, found.release_year, found.composer_sort) == (1971, 2011, "Young, Anna")
    assert (found.disc_subtitle, found.album_mbid) == ("Dusk", "r-1")


@pytest.mark.parametrize(
    ("text", "expected"), [("B2", ("B", 2)), ("a", ("A", 1)), ("07/12", ("", 7)), ("n/a", ("", 0))]
)
def test_a_records_sides(tmp_path, text, expected):
    found = with_fields(tmp_path / "a.flac", TRACKNUMBER=text)
    assert (found.side, found.number) == expected


@pytest.mark.parametrize(
    ("email", "byte", "stars"),
    [
        ("Windows Media Player 9 Series", 1, 1),
        ("Windows Media Player 9 Series", 64, 2),
        ("MusicBee", 186, 3.5),
        ("users@musicbrainz.org", 51, 1),
        ("users@musicbrainz.org", 102, 2),
        ("no@email", 0, 0),
    ],
)
def test_id3_ratings_follow_their_writers_scale(tmp_path, email, byte, stars):
    frames = {"POPM": POPM(email=email, rating=byte, count=30), "PCNT": PCNT(count=7)}
    found = with_fields(tmp_path / "a.mp3", **frames)
    assert (found.rating * 5, found.file_plays) == (stars, 30)


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        ("a.flac", {"FMPS_RATING": "0.8", "FMPS_PLAYCOUNT": "42.0"}),
        ("a.ogg", {"RATING:me@example.org": "0.8", "PLAYCOUNT:me@example.org": "42"}),
        ("a.wma", {"WM/SharedUserRating": [75], "FMPS/Playcount": "42"}),
        ("a.m4a", {"rate": "80", "----:com.apple.iTunes:FMPS_Playcount": b"42"}),
    ],
)
def test_other_players_stars_and_plays(tmp_path, name, fields):
    found = with_fields(tmp_path / name, **fields)
    assert (found.rating, found.file_plays) == (0.8, 42)


def test_rva2_stands_in_for_replaygain(tmp_path):
    frames = {name: RVA2(name, 1, gain, 1) for name, gain in [("normalize", -3), ("album", -4.5)]}
    found = with_fields(tmp_path / "a.mp3", **frames)
    assert (found.track_gain, found.album_gain) == (-3, -4.5)


@pytest.mark.parametrize("header", ["0", "1"])
def test_an_mp3_whose_start_misleads_has_its_true_length(tmp_path, header):
    thin = write_audio(tmp_path / "a.mp3", sound("calm"), options={"write_xing": header})
    mutagen.File(thin).delete()
    data = bare(tmp_path / "b.mp3", sound("harsh"), write_xing="0").read_bytes()
    silent_frame = b"\xff\xfb\x10\x00".ljust(104, b"\0")  # 32 kbit/s
    wrap(thin, silent_frame * 40 * (header == "0"), data)
    assert read(thin).duration == pytest.approx(8.1 + 1.04 * (header == "0"), abs=0.1)


def test_a_cut_off_wav_is_as_long_as_its_samples(tmp_path):
    path = write_audio(tmp_path / "a.wav", SAMPLES)
    os.truncate(path, path.stat().st_size // 2)
    assert read(path).duration == pytest.approx(0.5, abs=0.01)


@pytest.fixture(scope="module")
def tagged(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tagged")
    return [write_audio(folder / f"a{s}", SAMPLES[:9000], title="x", year=1999) for s in CODECS]


@given(st.data())
def test_damage_anywhere_in_a_header_raises_nothing(tagged, data):
    whole = data.draw(st.sampled_from(tagged))
    damaged = bytearray(whole.read_bytes())
    for at, junk in data.draw(
        st.dictionaries(st.integers(-200, 200), st.binary(max_size=4))
    ).items():
        damaged[at : at + len(junk)] = junk
    (path := whole.with_stem("b")).write_bytes(damaged)
    assert read(path).title
    assert read(path).duration >= 0

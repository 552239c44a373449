import os
import shutil

import mutagen
import pytest
from mutagen.apev2 import APEv2
from mutagen.id3 import ID3, TCON, TDAT, TIT2, TPE1, TYER

from musrec_desktop.audio.decode import read_samples
from musrec_desktop.errors import UserError
from musrec_desktop.metadata.file_parts import read_parts
from musrec_desktop.metadata.reading import read_metadata
from musrec_desktop.metadata.writing import read_fields, write_fields
from tests.audio_files import CODECS, id3v2, sound, write_audio
from tests.systems import has_mode

SAMPLES = sound("calm", seconds=1)


def read_genres(path):
    return read_fields(path, ["genre"])["genre"]


def write_genres(path, genres):
    write_fields(path, {"genre": genres})


def fields(path):
    return sorted(mutagen.File(path).tags.pprint().splitlines())


@pytest.mark.parametrize("suffix", CODECS)
def test_only_the_genre_changes(tmp_path, suffix):
    path = write_audio(
        tmp_path / f"a{suffix}", SAMPLES, title="Song", artist="Band", comments="note"
    )
    path.chmod(0o640)
    before, audio = fields(path), read_samples(bytes(path))
    write_genres(bytes(path), ["Música"])
    (added,) = set(fields(path)) ^ set(before)
    assert "Música" in added
    assert (read_samples(bytes(path)) == audio).all()
    assert has_mode(path, 0o640) and os.listdir(tmp_path) == [path.name]
    write_genres(bytes(path), [])
    assert fields(path) == before


def test_id3_keeps_its_version_its_old_frames_and_its_v1_tag(tmp_path):
    path, tags = write_audio(tmp_path / "a.mp3", SAMPLES), ID3()
    for frame in (
        TIT2(text="Song"),
        TYER(text="1999"),
        TDAT(text="3112"),
        TCON(text="(17)"),
        TPE1(text="AC/DC"),
    ):
        tags.add(frame)
    tags.save(path, v2_version=3)
    id3v1 = b"TAG" + b"Another title".ljust(124, b"\0") + b"\x08"
    path.write_bytes(path.read_bytes() + id3v1)
    assert read_genres(bytes(path)) == ["(17)"]
    write_genres(bytes(path), ["Folk"])
    after = ID3(path, translate=False, load_v1=False)
    assert after.version == (2, 3, 0)
    assert {name: str(frame) for name, frame in after.items()} == {
        "TIT2": "Song",
        "TYER": "1999",
        "TDAT": "3112",
        "TCON": "Folk",
        "TPE1": "AC/DC",
    }
    assert path.read_bytes().endswith(id3v1)


@pytest.mark.parametrize("id3v1", [b"", b"TAG" + b"Old title".ljust(124, b"\0") + b"\xff"])
def test_an_mp3_without_id3v2_gains_a_genre_and_hides_no_title(tmp_path, id3v1):
    path = write_audio(tmp_path / "a.mp3", SAMPLES, options={"id3v2_version": "0"})
    path.write_bytes(path.read_bytes() + id3v1)
    write_genres(bytes(path), ["Folk"])
    assert (
        sorted(map(str, ID3(path, load_v1=False).values()))
        == ["Folk", "Old title"][: 1 + bool(id3v1)]
    )


EVERY_FIELD = {
    "title": ["夜"], "artist": ["Kelp", "Voss"], "album": ["Marée"], "album_artist": ["Kelp"],
    "composer": ["Abel"], "genre": ["Folk"], "year": ["1971"], "number": ["3/12"], "disc": ["2"],
    "bpm": ["120"],
}  # fmt: skip
ID3V1 = b"TAG" + b"Old title".ljust(124, b"\0") + b"\xff"


def parts(path):
    with path.open("rb") as file:
        return read_parts(file)


def bare_mp3(path, before=b"", after=b""):
    write_audio(path, SAMPLES, options={"id3v2_version": "0"})
    path.write_bytes(before + path.read_bytes() + after)
    return path


def assert_refused(path, reason):
    before = path.read_bytes()
    with pytest.raises(UserError, match=reason):
        write_genres(bytes(path), ["Folk"])
    assert (path.read_bytes(), os.listdir(path.parent)) == (before, [path.name])


@pytest.mark.parametrize("suffix", CODECS)
def test_every_field_is_written_and_put_back(tmp_path, suffix):
    path = write_audio(
        tmp_path / f"a{suffix}", SAMPLES, title="Song", track=4, lyrics="la" * 40_000
    )
    old, before = read_fields(bytes(path), EVERY_FIELD), fields(path)
    write_fields(bytes(path), EVERY_FIELD)
    assert read_fields(bytes(path), EVERY_FIELD) == EVERY_FIELD
    read = read_metadata(bytes(path), b"")
    assert (read.title, read.album, read.year, read.number) == ("夜", "Marée", 1971, 3)
    assert set(read.artist_lines.split("\n")) == {"Kelp", "Voss"}
    write_fields(bytes(path), old)
    assert fields(path) == before


@pytest.mark.parametrize("suffix", CODECS)
def test_the_comparison_notices_a_changed_field_or_sample(tmp_path, suffix):
    path = write_audio(tmp_path / f"a{suffix}", SAMPLES, title="Song")
    data, before = path.read_bytes(), parts(path)
    middle = len(data) // 2
    retitled = data.replace(b"Song", b"Sung").replace(b"S\0o\0n\0g", b"S\0u\0n\0g")
    for other in (retitled, data[:middle] + bytes(range(40)) + data[middle + 40 :]):
        path.write_bytes(other)
        assert len([name for name, part in parts(path).items() if before[name] != part]) == 1


@pytest.mark.parametrize("version", [3, 4])
def test_frames_that_mutagen_cannot_parse_stay_byte_for_byte(tmp_path, version):
    untidy = {"TALB": b"\3Mar\xe9e", "TDRC": b"\0Summer 1999", "COMM": b"\0\xff\xfe\xfd\0ripped"}
    twice = id3v2(version, COMM=b"\0eng\0one")[10:] + id3v2(version, COMM=b"\0eng\0two")[10:]
    tag = id3v2(version, twice, **untidy)
    path = bare_mp3(tmp_path / "a.mp3", tag)
    write_genres(bytes(path), ["Folk"])
    assert read_genres(bytes(path)) == ["Folk"]
    assert tag[10:] in path.read_bytes()


@pytest.mark.parametrize(
    ("tag", "reason"),
    [
        (id3v2(junk=b"\0\0\0\0lost frames", TIT2=b"\0Song"), "also change its unreadable ID3 data"),
        (id3v2(TCON=b"\3M\xfasica"), "genre cannot be read"),
        (id3v2(2, b"TT2\0\0\2\0a"), "ID3v2.2"),
    ],
)
def test_an_mp3_that_would_lose_something_is_left_alone(tmp_path, tag, reason):
    assert_refused(bare_mp3(tmp_path / "a.mp3", tag), reason)


@pytest.mark.parametrize(
    ("field", "reason"), [("title", "also change its Vorbis title"), ("genre", "cannot be read")]
)
def test_a_flac_with_latin_1_text_is_left_alone(tmp_path, field, reason):
    path = write_audio(tmp_path / "a.flac", SAMPLES, **{field: "Maree"})
    path.write_bytes(path.read_bytes().replace(b"Maree", b"Mar\xe9e"))
    assert_refused(path, reason)


def test_wavpack_keeps_its_id3v1_tag(tmp_path):
    path = write_audio(tmp_path / "a.wv", SAMPLES, title="Song")
    path.write_bytes(path.read_bytes() + ID3V1)
    write_genres(bytes(path), ["Folk"])
    assert (APEv2(path)["genre"], path.read_bytes()[-128:]) == ("Folk", ID3V1)


def test_an_mp3_named_only_in_apev2_is_written_there(tmp_path):
    path, tag = bare_mp3(tmp_path / "a.mp3"), APEv2()
    tag["Title"] = "Song"
    tag.save(path)
    write_genres(bytes(path), ["Folk"])
    assert (APEv2(path)["genre"], path.read_bytes()[0]) == ("Folk", 0xFF)


def test_another_programs_change_is_not_overwritten(tmp_path, monkeypatch):
    path = write_audio(tmp_path / "a.flac", SAMPLES)
    monkeypatch.setattr(shutil, "copystat", lambda *_: path.write_bytes(b"newer"))
    with pytest.raises(UserError, match="Another program"):
        write_genres(bytes(path), ["Folk"])
    assert path.read_bytes() == b"newer"

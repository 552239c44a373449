import os
import shutil
from contextlib import suppress
from itertools import accumulate

import mutagen
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mutagen.apev2 import APEv2
from mutagen.flac import FLAC, CueSheet, CueSheetTrack, CueSheetTrackIndex
from mutagen.id3 import ID3, TXXX

from musrec_desktop.library.scan.walk import sheets_in_folder
from musrec_desktop.metadata.contents import read_contents
from musrec_desktop.metadata.cue_sheets import SheetError, parse_sheet
from musrec_desktop.metadata.cue_tracks import cut_file
from musrec_desktop.metadata.record import Metadata
from tests.audio_files import RATE, retag, sound, write_audio, write_chapters
from tests.cue_files import index_time, sheet_text, write_image

WHOLE = [("image", 0, None)]
CUT = [("Morning", 0, 4), ("Noon", 4, 8), ("Night", 8, None)]


@pytest.fixture(scope="module")
def _image(tmp_path_factory):
    return write_image(tmp_path_factory.mktemp("image") / "image.flac")


@pytest.fixture
def image(_image, tmp_path):
    shutil.copy(_image, tmp_path)
    return tmp_path / "image.flac"


def contents(path):
    return read_contents(bytes(path), b"", sheets_in_folder(bytes(path.parent)))[0]


def spans(path):
    return [(span.metadata.title, span.start, span.end) for span in contents(path).spans]


def cut(text, own=None, file=0):
    sheet = parse_sheet(text)
    return cut_file(own or Metadata("image", duration=600, guessed=True), sheet, sheet.files[file])


@pytest.mark.parametrize(
    ("encoding", "titles"),
    [
        ("cp1251", ["Утро", "День", "Ночь над морем"]),
        ("cp1252", ["Début", "Don\u2019t Wait", "Marée"]),
        ("cp932", ["朝のうた", "昼の光", "海の夜"]),
        ("utf-16", ["Утро", "b", "c"]),
        ("utf-8-sig", ["Début", "b", "c"]),
    ],
)
def test_a_sheet_is_read_in_any_common_encoding(image, encoding, titles):
    text = sheet_text(dict(zip(titles, (0, 4, 8), strict=True)))
    image.with_suffix(".cue").write_bytes(text.encode(encoding))
    assert [title for title, _, _ in spans(image)] == titles


@pytest.mark.parametrize(
    ("sheet", "file", "alone"),
    [
        ("x.cue", "image.wav", False),
        ("x.CUE", "IMAGE.Flac", False),
        ("x.cue", r"C:\Rips\Tide\image.ape", False),
        ("image.cue", "CDImage.wav", False),
        ("image.flac.cue", "Range.wav", False),
        ("x.cue", "CDImage.wav", True),
    ],
)
def test_a_file_line_may_be_out_of_date(image, sheet, file, alone):
    image.with_name(sheet).write_text(sheet_text(file=file))
    other = image if alone else image.with_name("other.flac")
    if not alone:
        shutil.copy(image, other)
        assert (len(spans(other)), contents(other).sheet_problems) == (1, [])
    assert (spans(image), contents(image).sheet_problems) == (CUT, [])


def test_of_two_sheets_the_one_that_names_the_file_exactly_counts(image):
    image.with_name("a.cue").write_text(sheet_text({"Old": 0, "Older": 5}, "image.wav"))
    image.with_name("b.cue").write_text(sheet_text())
    assert (spans(image), contents(image).sheet) == (CUT, b"b.cue")


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (sheet_text({"a": 0, "b": 60}), "Track 2 starts at 1:00, but the audio ends at 0:12"),
        (sheet_text({"a": 5, "b": 2}), "Track 2 does not start after the one before it"),
        (sheet_text().replace("INDEX 01 00:04", "INDEX 00 00:04"), "Track 2 has no INDEX 01"),
        (sheet_text().replace("00:04:00", "four"), "Line 10: INDEX needs a number and a time"),
        (sheet_text().replace("00:04:00", "00:64:00"), "Line 10: a minute has no second 64"),
        (sheet_text({str(n): n / 75 for n in range(1000)}), "there are over 999 tracks"),
        (sheet_text() + " " * 1_000_000, "It is over the limit of 1 MB"),
        ("", "It lists no tracks"),
        ("\0\1\2\3" * 50, "It is not a text file"),
    ],
    ids=range(9),
)
def test_a_faulty_sheet_leaves_the_file_whole_and_says_why(image, text, problem):
    image.with_suffix(".cue").write_text(text)
    ((name, reason),) = contents(image).sheet_problems
    assert (spans(image), name) == (WHOLE, "image.cue")
    assert problem in reason


def test_a_sheet_for_an_absent_file_is_a_problem_unless_the_image_was_split(image):
    image.with_name("a.cue").write_text(sheet_text(file="gone.wav"))
    shutil.copy(image, image.with_name("second.flac"))
    assert "“gone.wav”, which is not among" in contents(image).sheet_problems[0][1]
    shutil.copy(image, image.with_name("third.flac"))
    assert (spans(image), contents(image).sheet_problems) == (WHOLE, [])


@pytest.mark.parametrize("suffix", [".flac", ".ogg", ".wv", ".mp3"])
def test_a_sheet_may_be_embedded(tmp_path, suffix):
    path, text = tmp_path / f"image{suffix}", sheet_text(file="CDImage.wav")
    write_audio(path, sound("calm", seconds=9), title="Album")
    if suffix == ".mp3":
        tag = ID3(path)
        tag.add(TXXX(desc="CUESHEET", text=text))
    else:
        tag = APEv2(path) if suffix == ".wv" else mutagen.File(path)
        tag["Cuesheet"] = text
    tag.save(os.fspath(path))
    assert (spans(path), contents(path).sheet) == (CUT, b"")


def test_flacs_own_block_gives_times_and_its_fields_give_names(image):
    flac = FLAC(image)
    flac.cuesheet = block = CueSheet(None)
    for number, start in [(1, 0), (2, 3), (170, 12)]:
        block.tracks.append(CueSheetTrack(number, start * RATE))
    block.tracks[0].indexes = [CueSheetTrackIndex(1, 0)]
    block.tracks[1].indexes = [CueSheetTrackIndex(0, 0), CueSheetTrackIndex(1, RATE)]
    flac.metadata_blocks.append(block)
    flac["CUE_TRACK02_TITLE"] = "Noon"
    flac.save()
    assert spans(image) == [("Track 01", 0, 4), ("Noon", 4, None)]


def test_a_piece_that_carries_its_images_sheet_stays_whole(image):
    retag(image, title="Noon", track=2)
    flac = FLAC(image)
    flac["cuesheet"] = sheet_text()
    flac.save()
    assert (spans(image), contents(image).sheet_problems) == ([("Noon", 0, None)], [])


def test_the_sheet_names_the_tracks_and_the_file_fills_the_gaps():
    text = "REM REPLAYGAIN_ALBUM_GAIN -6.5 dB\nREM DISCNUMBER 2\n" + sheet_text().replace(
        '"Noon"',
        '"A "B" C"\nPERFORMER Mara Voss\nSONGWRITER "Bach"\nREM REPLAYGAIN_TRACK_GAIN -2 dB',
    )
    own = Metadata("Image", "Owls", genre_lines="Jazz", duration=12, track_gain=-9, artist_mbid="x")
    first, second, _ = (span.metadata for span in cut(text, own))
    assert first == Metadata(
        "Morning", "Owls", "Tide", "Owls", "Jazz", 2, 1, 1998, 4, None, -6.5,
        artist_mbid="x", release_year=1998,
    )  # fmt: skip
    assert second == first._replace(
        title='A "B" C', artist_lines="Mara Voss", composer="Bach", number=2, track_gain=-2,
        artist_mbid="",
    )  # fmt: skip


def test_a_pregap_ends_the_track_before_and_a_long_first_one_is_a_hidden_track():
    text = sheet_text({"a": 2, "b": 100}).replace('"b"', '"b"\nINDEX 00 01:38:00')
    assert [span[1:] for span in cut(text)] == [(2, 100, "1"), (100, None, "2")]
    hidden = cut(text.replace("INDEX 01 00:02", "INDEX 00 00:00:00\nINDEX 01 00:40"))[0]
    assert (hidden.metadata.title, *hidden[1:]) == ("Hidden track", 0, 40, "0")


def test_a_sheet_may_have_several_files_and_a_data_track():
    text = sheet_text({"a": 0, "b": 100}) + (
        'TRACK 03 AUDIO\nTITLE "c"\nINDEX 00 09:58:00\nFILE two.wav WAVE\nINDEX 01 00:00:00\n'
        'TRACK 04 AUDIO\nTITLE "d"\nINDEX 01 01:00:00\nTRACK 05 MODE1/2352\nINDEX 01 02:00:00\n'
        'FILE "three.wav" WAVE\nTRACK 06 AUDIO\nTITLE "e"\nINDEX 01 00:02:00\n'
    )
    assert [[(one.metadata.title, *one[1:]) for one in cut(text, file=n)] for n in range(3)] == [
        [("a", 0, 100, "1"), ("b", 100, None, "2")],
        [("c", 0, 60, "3"), ("d", 60, 120, "4")],
        [("e", 0, None, "")],
    ]
    tagged = Metadata("Its own title", duration=60)
    assert cut(text, tagged, file=2)[0].metadata == tagged


_TITLES = st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=20)


@given(
    tracks=st.lists(st.tuples(_TITLES, st.integers(1, 50_000)), min_size=2, max_size=12),
    newline=st.sampled_from(["\n", "\r\n", "\r", "\r\r\n", " \n\n\t"]),
    case=st.sampled_from([str.upper, str.lower]),
    gap=st.sampled_from([" ", "\t", "   "]),
)
def test_tracks_tile_the_file_however_the_sheet_is_laid_out(tracks, newline, case, gap):
    *starts, length = (frames / 75 for frames in accumulate((n for _, n in tracks), initial=0))
    lines = [(case("file"), '"a b.wav"', case("wave"))]
    for number, ((title, _), start) in enumerate(zip(tracks, starts, strict=True), 1):
        lines += [(case("track"), str(number), case("audio")), (case("title"), f'"{title}"')]
        lines += [(case("index"), "01", index_time(start))]
    found = cut(newline.join(map(gap.join, lines)), Metadata("image", duration=length))
    assert [span.metadata.title for span in found] == [title for title, _ in tracks]
    assert [span.start for span in found] == pytest.approx(starts)
    assert [span.end for span in found] == [*(span.start for span in found[1:]), None]
    assert sum(span.metadata.duration for span in found) == pytest.approx(length)


@given(st.data())
def test_a_damaged_sheet_is_refused_or_gives_sound_spans(data):
    lines = sheet_text({"a": 0, "b": 100, "c": 200}).splitlines()
    for _ in range(3):
        at = data.draw(st.integers(0, len(lines) - 1))
        others = st.sampled_from([*lines, "TRACK 9 MODE1/2352", "FILE x", "INDEX 01 99:0"])
        damaged = st.text(max_size=5).map(lambda text, line=lines[at]: line[:-4] + text)
        lines[at : at + data.draw(st.integers(0, 1))] = [data.draw(others | damaged)]
    with suppress(SheetError):
        sheet = parse_sheet("\n".join(lines))
        for file in sheet.files:
            found = cut_file(Metadata("image", duration=600), sheet, file)
            assert all(0 <= span.start < (span.end or 600) <= 600 for span in found)
            assert len({span.cue_track for span in found}) == len(found) > 0


@pytest.mark.parametrize(
    "indexes", ["", "    INDEX 00 00:11:00\n", "    INDEX 00 00:11:00\n    INDEX 01 00:13:00\n"]
)
def test_a_data_track_is_left_out_whatever_indexes_it_has(image, indexes):
    image.with_suffix(".cue").write_text(f"{sheet_text()}  TRACK 04 MODEx/2xxx\n{indexes}")
    assert spans(image) == [*CUT[:2], ("Night", 8, 11 if indexes else None)]


@pytest.mark.parametrize("indent", ["  ", ""])
def test_the_albums_lines_may_follow_the_last_track(indent):
    lines = [line.replace("  ", indent) for line in sheet_text().splitlines()]
    tracks = [span.metadata for span in cut("\n".join([*lines[3:], "REM GENRE Jazz", *lines[:3]]))]
    assert [
        (one.title, one.artist_lines, one.album, one.year, one.genre_lines) for one in tracks
    ] == [(title, "Owls", "Tide", 1998, "Jazz") for title in ("Morning", "Noon", "Night")]


def test_fields_after_each_tracks_index_stay_the_tracks():
    text = "".join(
        f"TRACK {n} AUDIO\nINDEX 01 0{n}:00:00\nTITLE T{n}\nPERFORMER P{n}\n" for n in (2, 3)
    )
    assert [span.metadata[:3] for span in cut(text)] == [
        ("T2", "P2", "image"),
        ("T3", "P3", "image"),
    ]


@pytest.mark.parametrize(
    ("name", "disc"),
    [
        ("Tide CD2", 2),
        ("Tide (Disc Two) [FLAC]", 2),
        ("cd02 - Tide", 2),
        ("ABCD 2", 0),
        ("CD 1998", 0),
    ],
)
def test_an_images_name_tells_its_disc(image, name, disc):
    image = image.rename(image.with_stem(name))
    image.with_suffix(".cue").write_text(sheet_text(file=image.name))
    assert [span.metadata.disc for span in contents(image).spans] == [disc] * 3


def test_pre_emphasis_comes_from_a_tracks_flags_or_the_files_tag(image):
    text = sheet_text().replace('    TITLE "Noon"', '    TITLE "Noon"\n    FLAGS DCP PRE')
    assert [span.metadata.pre_emphasis for span in cut(text)] == [False, True, False]
    assert cut("TRACK 1 AUDIO\nFLAGS PRE\nINDEX 01 0:0:0")[0].metadata.pre_emphasis
    flac = FLAC(image)
    flac["PRE_EMPHASIS"] = "1"
    flac.save()
    assert contents(image).metadata.pre_emphasis


@pytest.mark.parametrize("suffix", ["mka", "m4b", "opus", "mp3", "wma"])
def test_chapters_are_tracks(tmp_path, suffix):
    path = write_chapters(tmp_path / f"a.{suffix}", {"Wren": 0, "Heron": 1, "Auk": 2})
    found = contents(path).spans
    assert [span.metadata[:3] for span in found] == [
        (title, "Kelp", "Whole") for title in ("Wren", "Heron", "Auk")
    ]
    assert [span.start for span in found] == pytest.approx([0, 1, 2], abs=0.03)
    assert spans(write_chapters(path, {"Only": 0})) == [("Whole", 0, None)]


@pytest.mark.parametrize("suffix", ["flac", "ogg"])
def test_chapters_in_comments_and_past_the_end(tmp_path, suffix):
    image = write_audio(tmp_path / f"a.{suffix}", sound("calm", seconds=5))
    flac = mutagen.File(image)
    flac.update(CHAPTER001="00:00:01.000", CHAPTER002="00:00:04.000", CHAPTER002NAME="Noon")
    flac.update(CHAPTER003="00:09:00.000")
    flac.save()
    assert spans(image) == [("Chapter 1", 0, 4), ("Noon", 4, None)]

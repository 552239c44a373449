import os
import shutil

import mutagen
import pytest

from musrec_desktop.metadata.reading import read_metadata
from musrec_desktop.metadata.writing import read_fields
from tests.audio_files import retag, sound, write_audio
from tests.cue_files import write_image, write_sheet
from tests.factories import find_track, known_tags

SETTINGS = {
    "title": "Harbour", "artist": "Tin Owls; Mara Voss", "album": "Marée", "Album Artist": "Owls",
    "composer": "Bach", "genre": "Jazz", "year": "1998", "track": "4", "disc": "2", "bpm": "120",
}  # fmt: skip
SET_ALL = [word for setting in SETTINGS.items() for word in ("--set", "=".join(setting))]
CORRECTED = (
    "Harbour", "Tin Owls\nMara Voss", "Marée", "Owls", "Bach", "Jazz", 1998, 4, 2, 120,
)  # fmt: skip


def names(one):
    return (
        one.title, one.artist_lines, one.album, one.album_artist, one.composer, one.genre_lines,
        one.year, one.number, one.disc, one.bpm,
    )  # fmt: skip


@pytest.fixture
def add(library, scan, tmp_path):
    def add(name="a.flac", **tags):
        path = write_audio(tmp_path / "new" / name, sound("calm", 50, seconds=2), **tags)
        scan(library, tmp_path / "new")
        return path

    return add


def test_corrections_leave_the_file_alone_survive_scans_and_can_be_dropped(
    musrec, library, scan, add
):
    path = add(title="Old", artist="Kelp", year=1971)
    before = path.read_bytes()
    assert musrec("edit", path, *SET_ALL).code == 0
    assert (names(find_track(library, path)), path.read_bytes()) == (CORRECTED, before)
    retag(path, title="Retagged")
    path = path.rename(path.with_name("moved.flac"))
    scan(library)
    assert names(find_track(library, path)) == CORRECTED
    assert musrec("list", "--json", "composer:bach").lines[0]["title"] == "Harbour"
    musrec("edit", path, "--revert")
    assert names(find_track(library, path))[:7] == ("Retagged", "Kelp", "", "", "", "", 1971)


@pytest.mark.parametrize("suffix", [".flac", ".mp3", ".m4a", ".wv"])
def test_writing_changes_the_file_and_can_be_undone(musrec, library, scan, add, suffix):
    path = add(f"a{suffix}", title="Old", artist="Kelp", year=1971, track=1, tracktotal=9)
    before = names(find_track(library, path))
    assert musrec("edit", path, *SET_ALL, "--write").code == 0
    assert names(read_metadata(bytes(path), b"")) == CORRECTED
    assert read_fields(bytes(path), ["number"])["number"] == ["4/9" if "m" in suffix else "4"]
    assert library.value("SELECT count(*) FROM corrections") == 0
    assert "Analysing" not in scan(library)
    assert known_tags(library, find_track(library, path)) == {"jazz": (100, "file")}
    assert musrec("edit", "--undo-write").code == 0
    assert names(read_metadata(bytes(path), b"")) == names(find_track(library, path)) == before


def test_a_bpm_that_the_format_rounds_is_still_put_back(musrec, library, add):
    path = add("a.m4a", title="Old", bpm=90)
    musrec("edit", path, "--set", "bpm=120.25", "--write")
    assert (read_metadata(bytes(path), b"").bpm, find_track(library, path).bpm) == (120, 120.25)
    assert musrec("edit", "--undo-write").code == 0
    assert read_metadata(bytes(path), b"").bpm == 90


def test_both_copies_of_a_field_in_a_wma_from_ffmpeg_are_written(musrec, library, scan, add):
    path = add("a.wma", title="Old")
    file = mutagen.File(path)
    file.update({"title": "Old"})
    file.save()
    scan(library)
    musrec("edit", path, "--set", "title=New", "--write")
    assert [mutagen.File(path)[key][0].value for key in ("Title", "title")] == ["New", "New"]


def test_writing_a_title_keeps_the_names_that_the_path_gave(musrec, library, scan, add):
    path = add("Kelp/Tide/03 Untitled.flac")
    musrec("edit", path, "--set", "title=Harbour")
    musrec("edit", path, "--write")
    scan(library)
    assert names(find_track(library, path))[:3] == ("Harbour", "Kelp", "Tide")
    assert dict(mutagen.File(path)).keys() - {"encoder"} == {"title"}


def test_the_paths_guesses_never_overwrite_a_later_artist(musrec, library, scan, add):
    path = add("Downloads/Misc/03 Untitled.flac")
    musrec("edit", path, "--set", "title=Harbour", "--write")
    musrec("edit", path, "--set", "year=1998", "--write")
    assert names(find_track(library, path))[:3] == ("Harbour", "Downloads", "Misc")
    assert library.value("SELECT count(*) FROM corrections") == 0
    retag(path, artist="Kelp")
    scan(library)
    assert musrec("edit", path, "--write").code == 0
    assert (
        find_track(library, path).artist == read_metadata(bytes(path), b"").artist_lines == "Kelp"
    )


def test_a_written_year_is_the_editions_too_and_leaves_no_correction(musrec, library, add):
    path = add(title="Song", year=1971)
    musrec("edit", path, "--set", "year=1998", "--write")
    assert library.value("SELECT count(*) FROM corrections") == 0
    assert len(musrec("list", "--json", "released:1998").lines) == 1


def test_a_written_artist_hides_no_later_id_and_undo_brings_back_the_old(
    musrec, library, scan, add
):
    path = add(title="Song", artist="Klep", mb_artistid="1")
    musrec("edit", path, "--set", "artist=Kelp", "--write")
    musrec("edit", "--undo-write")
    assert find_track(library, path).artist_mbid == "1"
    musrec("edit", path, "--set", "artist=Kelp", "--write")
    retag(path, mb_artistid="2")
    scan(library)
    assert find_track(library, path).artist_mbid == "2"


def swap(first, second):
    aside = first.rename(first.with_name("aside"))
    second.rename(first)
    aside.rename(second)


@pytest.fixture
def pair(library, scan, tmp_path):
    """Two songs whose files have the same size and time."""
    paths = [
        write_audio(tmp_path / f"new/0{n}.mp3", sound(kind, 50, seconds=2), title=title, year=year)
        for n, kind, title, year in [(1, "calm", "One", 1971), (2, "harsh", "Two", 1972)]
    ]
    for path in paths:
        os.utime(path, (1e9, 1e9))
    assert paths[0].stat().st_size == paths[1].stat().st_size
    scan(library, tmp_path / "new")
    return paths


@pytest.mark.parametrize("change", [swap, lambda path, _: retag(path, comments="new")])
def test_a_file_that_changed_since_it_was_read_is_not_written(musrec, pair, change):
    musrec("edit", pair[0], "--set", "title=New")
    change(*pair)
    before = [path.read_bytes() for path in pair]
    code, _, err = musrec("edit", pair[0], "--write")
    assert code == 1 and "has changed since it was read" in err
    assert [path.read_bytes() for path in pair] == before


def test_a_scan_after_a_refusal_never_gives_the_correction_to_the_other_song(
    musrec, library, scan, pair
):
    musrec("edit", pair[0], "--set", "title=New")
    swap(*pair)
    for _ in range(2):
        musrec("edit", *pair, "--write")
        scan(library)
    assert read_metadata(bytes(pair[0]), b"").title == find_track(library, pair[0]).title == "Two"


def test_a_retag_that_keeps_size_and_time_is_read_by_the_next_scan(musrec, library, scan, add):
    path = add(title="Old", year=1971)
    status = path.stat()
    retag(path, year=1972)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert path.stat().st_size == status.st_size
    assert musrec("edit", path, "--set", "title=New", "--write").code == 1
    scan(library)
    assert musrec("edit", path, "--write").code == 0
    assert (find_track(library, path).year, read_metadata(bytes(path), b"").title) == (1972, "New")


def test_undo_follows_swapped_files_after_a_scan_and_not_before(musrec, library, scan, pair):
    def years():
        return [read_metadata(bytes(path), b"").year for path in pair]

    musrec("edit", *pair, "--set", "year=1998", "--write")
    swap(*pair)
    assert (musrec("edit", "--undo-write").code, years()) == (1, [1998, 1998])
    scan(library)
    assert (musrec("edit", "--undo-write").code, years()) == (0, [1972, 1971])


def test_undo_keeps_what_another_program_wrote_to_other_fields(musrec, library, pair):
    musrec("edit", pair[0], "--set", "year=1998", "--write")
    retag(pair[0], album="Tide")
    assert musrec("edit", "--undo-write").code == 0
    assert (find_track(library, pair[0]).album, find_track(library, pair[0]).year) == ("Tide", 1971)


@pytest.mark.parametrize(
    "fault",
    [
        lambda path: path.chmod(0o444),
        lambda path: path.unlink(),
        lambda path: path.write_bytes(b"junk"),
        lambda path: retag(path, year=2020),
    ],
)
def test_a_failed_undo_reaches_no_older_write_until_it_is_skipped(
    musrec, library, scan, pair, fault
):
    for path in pair:
        musrec("edit", path, "--set", "year=1998", "--write")
    fault(pair[1])
    for _ in range(2):
        code, _, err = musrec("edit", "--undo-write")
        assert code == 1 and "Put back 0 files; 1 could not" in err
        scan(library)
    assert "1 file" in musrec("edit", "--undo-write", "--skip-failed").err
    assert read_metadata(bytes(pair[0]), b"").year == 1998
    assert musrec("edit", "--undo-write").code == 0
    assert read_metadata(bytes(pair[0]), b"").year == 1971


def test_a_new_artist_keeps_the_imported_tags_and_drops_the_old_ones_ids(
    musrec, library, add, tmp_path
):
    path = add(title="Song", artist="Klep", artist_sort="Klep, The", mb_artistid="1")
    (tmp_path / "tags.csv").write_text("artist,title,tag,weight\nKlep,Song,rainy,80\n")
    musrec("import-tags", tmp_path / "tags.csv")
    musrec("edit", path, "--set", "artist=Kelp", "--write")
    track = find_track(library, path)
    assert (track.artist_sort, track.artist_mbid) == ("", "")
    assert known_tags(library, track) == {"rainy": (80, "import")}


def test_corrections_follow_the_music_to_a_copy(musrec, library, scan, add):
    path = add(title="Old", artist="Kelp")
    copy = shutil.copy(path, path.with_name("copy.flac"))
    scan(library)
    musrec("edit", path, "--set", "title=New")
    path.unlink()
    scan(library)
    assert find_track(library, copy).title == "New"
    musrec("edit", copy, "--revert")
    assert find_track(library, copy).title == "Old"


def test_an_unwritable_file_is_named_and_keeps_its_correction(musrec, library, scan, add):
    path, other = add(title="Old"), add("b.flac", title="Other")
    image = write_image(path.with_name("image.flac"))
    write_sheet(image)
    scan(library)
    path.chmod(0o444)
    code, _, err = musrec("edit", path, other, f"{image}#2", "--set", "year=1999", "--write")
    assert code == 1
    assert f"{path}: The file is read-only" in err
    assert f"{image}#2: It shares its file" in err
    assert "Wrote 1 file; 2 could not be changed" in err
    assert len(musrec("list", "--json", "year:1999").lines) == 3
    assert read_metadata(os.fsencode(image), b"").year == 0


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--set", "year=98"], "Year must have four digits"),
        (["--set", "bpm=fast"], "BPM must be a number from 20 to 500, not “fast”"),
        (["--set", "number=-1"], "must be a whole number"),
        (["--set", "title="], "Title cannot be empty"),
        (["--set", "title=" + "x" * 501], "over the limit of 500"),
        (["--set", "colour=red"], "“colour” cannot be edited; these can: title"),
        (["--set", "title"], "--set needs FIELD=VALUE"),
        (["--set", "album=b"], "gives album twice"),
        (["nowhere.mp3"], "There is no file nowhere.mp3"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(musrec, library, music, words, message):
    code, _, err = musrec("edit", music / "Calm A/calm0.flac", "--set", "album=a", *words)
    assert code and message in err
    assert library.value("SELECT count(*) FROM corrections") == 0

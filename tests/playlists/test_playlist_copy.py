import errno
import os
import re
import shutil
from pathlib import Path

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mediafile import MediaFile

from musrec_desktop.errors import UserError
from musrec_desktop.library.search.storage import current_catalogue
from musrec_desktop.library.tracks import all_tracks
from musrec_desktop.metadata.exports import portable_name
from musrec_desktop.playlists.copying.copy import PlaylistCopy
from musrec_desktop.playlists.copying.folder import RECORD_NAME, CopyFolder
from musrec_desktop.runtime.progress import Activity
from tests.audio_files import RATE, retag, sound, write_audio
from tests.factories import copy_job, tracks_with_own_files

COVER = b"\xff\xd8\xff\xe0\0\x10JFIF" + bytes(200)


@pytest.fixture
def tracks(library, tmp_path):
    return tracks_with_own_files(library, tmp_path / "own", 3)


@pytest.fixture
def phone(tmp_path):
    return tmp_path / "phone/Music"


@pytest.fixture
def copy(phone, pool):
    def run(tracks, lossy="", name="run.m3u8"):
        job = copy_job(tracks, phone / name, lossy, pool)
        list(job)
        return job.report

    return run


def entries(m3u):
    return [line for line in m3u.read_text().splitlines() if not line.startswith("#")]


def files_in(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != RECORD_NAME)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def samples_of(path):
    with av.open(os.fsdecode(path)) as container:
        return np.hstack([frame.to_ndarray() for frame in container.decode(audio=0)])[0]


def test_a_playlist_is_copied_in_order_with_relative_and_portable_names(copy, tracks, phone):
    odd = tracks[1]._replace(artist_lines="AC/DC", album="Who? Me...", title='con: "live"')
    twin = tracks[2]._replace(artist_lines="ac/dc", album="WHO? ME", title='Con: "Live"', number=2)
    assert str(copy([tracks[0], odd, twin, odd])) == "Copied 3 tracks."
    assert entries(phone / "run.m3u8") == [
        "Beat A/Beat A album/01 beat song 0.flac",
        "AC_DC/Who_ Me/02 con_ _live_.flac",
        "AC_DC/Who_ Me/02 Con_ _Live_ (2).flac",
        "AC_DC/Who_ Me/02 con_ _live_.flac",
    ]
    first, *renamed, _ = (phone / entry for entry in entries(phone / "run.m3u8"))
    assert first.read_bytes() == Path(os.fsdecode(tracks[0].path)).read_bytes()
    for track, path in zip([odd, twin], renamed, strict=True):
        assert np.array_equal(samples_of(path), samples_of(track.path))
        assert MediaFile(path).title == track.title


@given(st.text() | st.sampled_from(["NUL", "com1.txt", "..", " #1", "é" * 300, "曲" * 300]))
def test_any_text_gives_a_name_that_fat_and_playlists_accept(text):
    name = portable_name(text, "Track")
    assert re.fullmatch(r'[^#. ]([^<>:"/\\|?*]*[^. ])?', name) and name.isprintable()
    assert len(name.encode()) < 230
    assert name.partition(".")[0].upper() not in ("NUL", "CON", "COM1")


@pytest.mark.parametrize("folder", ["music", "music/For the car", "stick"])
def test_copies_join_the_library_only_if_their_own_folder_is_added(
    empty_library, scan, pool, tmp_path, folder
):
    write_audio(tmp_path / "music/a.flac", sound("calm"), title="Song", artist="Band")
    scan(empty_library, tmp_path / "music")
    catalogue, m3u = current_catalogue(empty_library)[1], tmp_path / folder / "run.m3u8"
    list(PlaylistCopy(empty_library, catalogue, [1], m3u, "", pool))
    write_audio(m3u.parent / "Band/mine.flac", sound("beat"), title="Mine")
    scan(empty_library, m3u.parent)
    titles = sorted(track.title for track in all_tracks(empty_library))
    assert titles == ["Mine", "Song", "Song"][: 3 if folder == "stick" else 2]


def test_a_second_run_copies_only_what_changed(copy, tracks, phone):
    copy(tracks)
    for path in phone.rglob("*.flac"):
        os.utime(path, (1e9, 1e9))  # as FAT does when the time zone changes
    assert str(copy(tracks)) == "Copied 0 tracks; 3 already there."
    retag(os.fsdecode(tracks[0].path), comments="new")
    assert str(copy(tracks[:2])) == "Copied 1 track; 1 already there; 1 removed."
    assert sorted(files_in(phone)) == [*entries(phone / "run.m3u8"), "run.m3u8"]
    assert MediaFile(phone / entries(phone / "run.m3u8")[0]).comments == "new"
    assert not (phone / "Beat B").exists()


def test_files_that_musrec_did_not_put_there_are_never_changed(copy, tracks, phone):
    foreign = phone / "Beat A/Beat A album/01 beat song 0.flac"
    foreign.parent.mkdir(parents=True)
    foreign.write_bytes(b"mine")
    same = Path(shutil.copy(os.fsdecode(tracks[1].path), foreign.with_name("02 beat song 1.flac")))
    assert str(copy(tracks)) == "Copied 2 tracks; 1 already there."
    edited = phone / entries(phone / "run.m3u8")[2]
    edited.write_bytes(edited.read_bytes()[::-1])
    kept = {path: path.read_bytes() for path in (foreign, same, edited)}
    retag(os.fsdecode(tracks[2].path), comments="new")
    copy(tracks)
    copy([])
    assert {path: path.read_bytes() for path in phone.rglob("*.flac")} == kept


def test_a_playlist_file_that_musrec_did_not_put_there_is_refused(copy, tracks, phone):
    phone.mkdir(parents=True)
    (phone / "run.m3u8").write_text("#EXTM3U\nmine.mp3\n")
    with pytest.raises(UserError, match="was not copied here by musrec"):
        copy(tracks)
    assert [path.name for path in phone.iterdir()] == ["run.m3u8"]
    assert entries(phone / "run.m3u8") == ["mine.mp3"]


def test_a_copy_stays_while_another_playlist_lists_it_or_the_original_is_away(copy, tracks, phone):
    copy(tracks)
    copy(tracks[:1], name="other.m3u8")
    os.remove(tracks[1].path)
    report = copy(tracks[1:])
    assert [track for track, _ in report.failures] == [tracks[1]]
    assert len(entries(phone / "run.m3u8")) == 2
    assert copy([]).removed == 1
    assert len(list(phone.rglob("*.flac"))) == 2


def test_a_record_cannot_point_outside_its_folder(copy, tracks, phone):
    copy(tracks[:1])
    (name,) = entries(phone / "run.m3u8")
    outside = (phone / name).rename(phone.parent / "song.flac")
    record = phone / RECORD_NAME
    record.write_text(record.read_text().replace(name, "../song.flac"))
    copy([])
    assert outside.exists()


def test_a_cancelled_run_leaves_whole_files_and_the_next_carries_on(copy, tracks, phone, pool):
    steps = iter(copy_job(tracks, phone / "run.m3u8", "", pool))
    next(step for step in steps if step[:2] == (Activity.COPYING, 1))
    next(steps)
    assert any(name.rpartition("/")[2].startswith(".musrec-") for name in files_in(phone))
    steps.close()
    assert list(files_in(phone)) == ["Beat A/Beat A album/01 beat song 0.flac"]
    assert str(copy(tracks)) == "Copied 2 tracks; 1 already there."


def test_a_full_disk_ends_the_run_and_a_bad_target_starts_none(copy, tracks, phone, monkeypatch):
    with pytest.raises(UserError, match="name of a music file"):
        copy(tracks, name="run.flac")
    assert not phone.parent.exists()

    def fill(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(CopyFolder, "write", fill)
    with pytest.raises(OSError, match="No space"):
        copy(tracks)


@pytest.mark.parametrize("lossy", ["opus", "mp3"])
def test_lossless_files_are_converted_with_their_metadata_and_cover(copy, tracks, phone, lossy):
    folder = Path(os.fsdecode(tracks[0].path)).parent
    (folder / "cover.jpg").write_bytes(COVER)
    samples = sound("calm", seconds=1)
    paths = [
        write_audio(
            folder / "a.m4a", samples, codec="alac", rate=96_000, layout="5.1", lyrics="la"
        ),
        write_audio(folder / "b.m4a", samples),
        folder / "c.flac",
    ]
    paths[2].write_bytes(b"fLaC")
    tracks = [
        track._replace(path=bytes(path), track_gain=-3.0)
        for track, path in zip(tracks, paths, strict=True)
    ]
    assert str(copy(tracks, lossy)) == "Copied 2 tracks; 1 could not be copied."
    converted, lossy_copy = (phone / entry for entry in entries(phone / "run.m3u8"))
    media = MediaFile(converted)
    assert (media.type, media.title, media.track, media.lyrics) == (lossy, "beat song 0", 1, "la")
    assert (media.art, media.length) == (COVER, pytest.approx(1, abs=0.1))
    assert media.r128_track_gain == -8 if lossy == "opus" else media.rg_track_gain == -3
    assert np.array_equal(samples_of(lossy_copy), samples_of(paths[1]))
    assert copy(tracks[:2], lossy).copied == 0


def test_spans_are_cut_from_their_image_to_the_sample(copy, tracks, phone):
    image = tracks[0].path
    retag(os.fsdecode(image), art=COVER)
    spans = [
        track._replace(path=image, start=start, end=end)
        for track, (start, end) in zip(tracks, [(0, 1.2), (1.2, 2.52), (2.52, None)], strict=True)
    ]
    copy(spans)
    files = [phone / entry for entry in entries(phone / "run.m3u8")]
    parts = list(map(samples_of, files))
    assert len(parts[0]) == 1.2 * RATE
    assert np.array_equal(np.hstack(parts), samples_of(image))
    assert [(MediaFile(file).title, MediaFile(file).art) for file in files] == [
        (track.title, COVER) for track in tracks
    ]

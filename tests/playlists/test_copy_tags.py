"""A copy on a phone plays in the album's order, and shows what the window shows."""

import io

import av
import numpy as np
import pytest
from mediafile import MediaFile

from musrec_desktop.editing.track_edits import correct
from musrec_desktop.library.search.storage import current_catalogue
from musrec_desktop.metadata.lyrics import read_lyrics
from musrec_desktop.playlists.copying.copy import PlaylistCopy
from tests.audio_files import sound, write_audio
from tests.cue_files import write_image, write_sheet

COVER = b"\xff\xd8\xff\xe0\0\x10JFIF" + bytes(200)
BIRDS = ("Wren", "Heron", "Auk", "Tern")


@pytest.fixture
def copy(tmp_path, empty_library, scan, pool):
    def run(lossy="", titles=None):
        scan(empty_library, tmp_path / "music")
        _, catalogue = current_catalogue(empty_library)
        ids = [track.id for track in catalogue if not titles or track.title in titles]
        job = PlaylistCopy(empty_library, catalogue, ids, tmp_path / "phone/a.m3u8", lossy, pool)
        list(job)
        assert not job.report.failures
        return job.report, sorted(p for p in (tmp_path / "phone").glob("*/**/*.*") if p.is_file())

    return run


def song(path, seed=0, **muxed):
    return write_audio(
        path, sound("calm", seed, 0.5), muxed={"artist": "Kelp", "album": "Tide"} | muxed
    )


@pytest.mark.parametrize("lossy", ["", "mp3"])
@pytest.mark.parametrize(
    ("numbers", "folders", "prefixes"),
    [
        (["A1", "A2", "B1", "B2"], ["", "", "", ""], ["01", "02", "03", "04"]),
        (["1", "2", "1", "2"], ["CD1", "CD1", "CD2", "CD2"], ["1-01", "1-02", "2-01", "2-02"]),
        (["0", "1", "99", "100"], ["", "", "", ""], ["000", "001", "099", "100"]),
    ],
)
def test_names_and_tags_sort_as_the_album_plays(tmp_path, copy, lossy, numbers, folders, prefixes):
    for seed, (bird, number, folder) in enumerate(zip(BIRDS, numbers, folders, strict=True)):
        song(tmp_path / "music/Tide" / folder / f"{bird}.flac", seed, title=bird, track=number)
    _, files = copy(lossy)
    assert [file.stem for file in files] == list(map(" ".join, zip(prefixes, BIRDS, strict=True)))
    places = [(media.disc or 0, media.track or 0) for media in map(MediaFile, files)]
    assert places == sorted(set(places))
    assert copy(lossy, ["Heron"])[1] == files[1:2]  # whatever else the playlist holds


def test_a_compilation_stays_in_one_folder(tmp_path, copy):
    for number, bird in enumerate(BIRDS, 1):
        song(tmp_path / f"music/{bird}.mp3", number, title=bird, artist=bird, track=str(number))
    _, files = copy()
    assert {(f.parent.parent.name, MediaFile(f).albumartist) for f in files} == {
        ("Various Artists",) * 2
    }


@pytest.mark.parametrize("suffix", ["mp3", "flac", "m4a", "opus"])
def test_a_copy_has_the_cover_lyrics_and_corrections(tmp_path, copy, empty_library, suffix):
    original = song(tmp_path / f"music/boat.{suffix}", title="Baot")
    before = original.read_bytes()
    assert copy()[1][0].read_bytes() == before
    original.with_suffix(".lrc").write_text("[00:01.00]Row the boat\n")
    original.with_name("cover.jpg").write_bytes(COVER)
    correct([1], {"title": "Boat", "artist": "Mara Voss"})(empty_library)
    _, (file,) = copy()
    media = MediaFile(file)
    assert (media.title, media.artist, media.album, media.art) == (
        "Boat",
        "Mara Voss",
        "Tide",
        COVER,
    )
    assert read_lyrics(bytes(file)) == [(1000, "Row the boat")]
    assert original.read_bytes() == before
    assert copy()[0].copied == 0
    original.with_name("cover.jpg").write_bytes(COVER + b"new")
    assert MediaFile(copy()[1][0]).art == COVER + b"new"


def test_a_cut_track_gets_its_own_lines_and_a_huge_cover_is_made_smaller(tmp_path, copy):
    image = write_image(tmp_path / "music/image.flac")
    write_sheet(image).with_suffix(".lrc").write_text("[00:01.00]Dawn\n[00:05.00]Midday\n")
    with av.open(str(image.with_name("cover.bmp")), "w") as output:
        stream = output.add_stream("bmp", width=2400, height=1200, pix_fmt="bgr24")
        output.mux(stream.encode(av.VideoFrame.from_ndarray(np.zeros((1200, 2400, 3), "u1"))))
    _, (file,) = copy(titles=["Noon"])
    assert read_lyrics(bytes(file)) == [(1000, "Midday")]
    with av.open(io.BytesIO(MediaFile(file).art)) as cover:
        picture = cover.streams.video[0].codec_context
        assert (picture.name, picture.width, picture.height) == ("mjpeg", 1200, 600)

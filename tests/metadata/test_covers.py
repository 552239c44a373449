import subprocess
import sys

import pytest
from mediafile import Image, ImageType

from musrec_desktop.metadata.covers import cover_candidates
from tests.audio_files import CODECS, sound, write_audio

SAMPLES = sound("calm", seconds=0.5)
PNG = bytes.fromhex(
    "89504e470d0a1a0a0000000d4948445200000001000000010802000000907753de"
    "0000000c49444154789c63606060000000040001f61738550000000049454e44ae426082"
)
BACK, FRONT = Image(PNG + b"back", type=ImageType.back), Image(PNG + b"front", type=ImageType.front)


def cover(path, album=""):
    return next(cover_candidates(bytes(path), album), b"").removeprefix(PNG).decode()


@pytest.mark.parametrize("suffix", sorted(set(CODECS) - {".m4a"}))  # MP4 has no kinds of picture
def test_the_front_in_a_file_comes_before_its_back_and_the_folders(tmp_path, suffix):
    (tmp_path / "cover.jpg").write_text("folder")
    assert cover(write_audio(tmp_path / f"a{suffix}", SAMPLES, images=[BACK, FRONT])) == "front"
    assert cover(write_audio(tmp_path / f"b{suffix}", SAMPLES, images=[BACK])) == "folder"


@pytest.mark.parametrize(
    ("track", "album", "pictures"),  # the first picture is the cover
    [
        ("a.mp3", "", ["cover-front.png", "cover-back.png"]),
        ("a.mp3", "", ["folder.jpg", "BackCover.jpg"]),
        ("a.mp3", "", ["scan.jpg", "inlay.jpg"]),
        ("a.mp3", "Back Home", ["Back Home.jpg", "Back Home back.jpg", "band.jpg"]),
        ("a.mp3", "", ["Scans/front.jpg", "Scans/cd.jpg"]),
        ("disc_01/a.mp3", "", ["cover.png", "disc_01/cd.jpg"]),
        ("CD 1 - Dawn/a.mp3", "", ["cover.png"]),
        ("Side B/a.mp3", "", ["cover.png"]),
        ("Tide (Disc 2 of 3)/a.mp3", "", ["cover.png"]),
        ("Kelp - Tide/Dusk/a.mp3", "Tide", ["Kelp - Tide/cover.png"]),
    ],
)
def test_the_likeliest_picture_near_a_file_is_its_cover(tmp_path, track, album, pictures):
    for name in [track, *pictures]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(name)
    assert cover(tmp_path / track, album) == pictures[0]


def test_an_artists_picture_is_no_albums_cover(tmp_path):
    path = write_audio(tmp_path / "Kelp/Tide/a.flac", SAMPLES)
    (tmp_path / "Kelp/folder.jpg").write_text("the band")
    assert cover(path, "Tide") == ""


def test_using_ffmpeg_for_long_beside_qt_does_not_abort():
    script = """
import PySide6.QtCore, av, musrec_desktop.metadata.ffmpeg
frame = av.AudioFrame(samples=1)
for _ in range(60_000):
    frame.time
    from os import path  # through PySide6's import hook
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0

import os
import struct
import subprocess
import sys
import tracemalloc
import zlib

import numpy as np
import pytest
from mediafile import Image

from musrec_desktop.audio.analysis import analyse
from musrec_desktop.audio.decode import UndecodableError, open_audio, read_excerpts, read_samples
from musrec_desktop.audio.digest import identify
from tests.audio_files import CODECS, RATE, retag, sound, write_audio
from tests.systems import LATIN_1_E

BARE_MP3 = {"write_xing": "0", "id3v2_version": "0"}
SONG = sound("calm") + sound("beat") / 2


def sound_vector(path):
    return analyse(os.fsencode(path)).vectors["sound"]


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    return sound_vector(write_audio(tmp_path_factory.mktemp("reference") / "song.flac", SONG))


@pytest.mark.parametrize(
    ("name", "how"),
    [
        *((f"song{suffix}", {}) for suffix in CODECS),
        ("alac.m4a", {"codec": "alac"}),
        ("hi-res.wav", {"rate": 96_000, "codec": "pcm_s24le"}),
        ("float.wav", {"codec": "pcm_f32le", "layout": "7.1"}),
        ("surround.flac", {"layout": "5.1"}),
        ("low.mp3", {"rate": 22_050, "layout": "mono"}),
        ("bare.mp3", {"options": BARE_MP3}),
    ],
)
def test_a_song_lands_in_one_place_however_it_is_stored(tmp_path, reference, name, how):
    assert sound_vector(write_audio(tmp_path / name, SONG, **how)) @ reference > 0.95


def test_level_does_not_matter_and_the_music_does(tmp_path, reference):
    assert sound_vector(write_audio(tmp_path / "soft.flac", SONG / 12)) @ reference > 0.99
    assert sound_vector(write_audio(tmp_path / "other.flac", sound("harsh"))) @ reference < 0.7


def test_content_counts_and_not_the_name(tmp_path, reference):
    misnamed = write_audio(tmp_path / "song.flac", SONG).rename(
        tmp_path / f"H{LATIN_1_E}mophiles.mp3"
    )
    assert sound_vector(misnamed) @ reference == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize("suffix", [".mp3", ".flac", ".opus", ".m4a"])
def test_excerpts_are_spread_over_the_whole_track(tmp_path, suffix):
    time = np.arange(40 * RATE) / RATE
    sweep = (0.3 * np.sin(2 * np.pi * (500 * time + 50 * time**2))).astype(np.float32)
    excerpts, complete, _ = read_excerpts(
        os.fsencode(write_audio(tmp_path / f"sweep{suffix}", sweep, layout="mono")), count=4
    )
    middles = [np.abs(np.fft.rfft(one[len(one) // 2 :][:4410])).argmax() * 10 for one in excerpts]
    assert complete
    assert (np.array(middles) - 500) / 100 == pytest.approx([5, 15, 25, 35], abs=0.6)


@pytest.fixture(scope="module")
def long_mp3(tmp_path_factory):
    path = tmp_path_factory.mktemp("long") / "long.mp3"
    return write_audio(path, np.tile(SONG, 8), layout="mono", options=BARE_MP3).read_bytes()


@pytest.mark.parametrize("fault", ["zeros", "hole at 0", "hole at 0.3", "hole at 0.95", "joined"])
def test_a_faulty_mp3_sounds_like_the_whole_one(tmp_path, long_mp3, fault):
    data = bytearray(long_mp3)
    if fault == "zeros":
        data += bytes(4096)
    elif fault == "joined":
        data += write_audio(tmp_path / "low.mp3", np.tile(SONG, 3), rate=22_050).read_bytes()
    else:
        start = int(float(fault.split()[-1]) * len(data))
        data[start : start + 6000] = np.random.default_rng(0).bytes(6000)
    (tmp_path / "faulty.mp3").write_bytes(data)
    (tmp_path / "whole.mp3").write_bytes(long_mp3)
    assert sound_vector(tmp_path / "faulty.mp3") @ sound_vector(tmp_path / "whole.mp3") > 0.9


def test_three_hours_take_no_more_memory_than_a_song(tmp_path):
    song = write_audio(tmp_path / "song.mp3", SONG, rate=22_050, layout="mono", options=BARE_MP3)
    (tmp_path / "long.mp3").write_bytes(song.read_bytes() * 2700)
    expected = sound_vector(song)
    tracemalloc.start()
    found = sound_vector(tmp_path / "long.mp3")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found @ expected > 0.9
    assert peak < 30e6


def test_a_change_of_rate_and_channels_midway_is_followed(tmp_path):
    first = write_audio(tmp_path / "first.mp3", SONG, options=BARE_MP3).read_bytes()
    second = write_audio(
        tmp_path / "second.mp3", SONG, rate=22_050, layout="mono", options=BARE_MP3
    ).read_bytes()
    (tmp_path / "both.mp3").write_bytes(first + second)
    assert len(read_samples(os.fsencode(tmp_path / "both.mp3"))) / RATE == pytest.approx(8, abs=0.3)


def test_a_file_far_shorter_than_it_claims_is_analysed_and_marked(tmp_path, reference):
    path = write_audio(tmp_path / "cut.flac", np.tile(SONG, 30), layout="mono")
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 25])
    vectors, _, complete = analyse(os.fsencode(path))
    assert vectors["sound"] @ reference > 0.9
    assert not complete


def test_a_huge_cover_costs_no_memory(tmp_path):
    def chunk(kind, body):
        return (
            struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
        )

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 15_000, 15_000, 8, 2, 0, 0, 0))
    png = (
        b"\x89PNG\r\n\x1a\n"
        + header
        + chunk(b"IDAT", zlib.compress(bytes(999)))
        + chunk(b"IEND", b"")
    )
    with open_audio(
        os.fsencode(write_audio(tmp_path / "a.mp3", SONG, images=[Image(png)]))
    ) as container:
        assert container.streams.video[0].codec_context.width == 0  # it was never decoded


def test_tags_that_are_not_utf_8_do_not_matter(tmp_path, reference):
    path = write_audio(tmp_path / "a.flac", SONG, title="Hxmophiles")
    path.write_bytes(path.read_bytes().replace(b"Hxmo", b"H\xe9mo"))
    assert sound_vector(path) @ reference > 0.99


def test_one_second_is_enough(tmp_path):
    assert np.linalg.norm(
        sound_vector(write_audio(tmp_path / "short.mp3", SONG[:RATE]))
    ) == pytest.approx(1, abs=1e-3)


def test_silence_has_no_vectors(tmp_path):
    assert analyse(os.fsencode(write_audio(tmp_path / "silence.flac", SONG * 0))).vectors == {}


def test_a_song_is_found_before_ten_silent_minutes(tmp_path, reference):
    samples = np.concatenate([np.tile(SONG, 7), np.zeros(600 * RATE, np.float32)])
    assert (
        sound_vector(write_audio(tmp_path / "hidden.wav", samples, rate=16_000, layout="mono"))
        @ reference
        > 0.9
    )


def test_a_playlist_named_like_a_song_reaches_no_server(tmp_path, service):
    path = tmp_path / "stream.mp3"
    path.write_text(
        f"#EXTM3U\n#EXT-X-TARGETDURATION:9\n#EXTINF:9,\nhttps://{service.netloc}/a.ts\n#EXT-X-ENDLIST\n"
    )
    with pytest.raises(UndecodableError):
        analyse(os.fsencode(path))
    assert service.connections == 0


@pytest.mark.parametrize("suffix", CODECS)
def test_retagging_keeps_a_recordings_identity(tmp_path, suffix):
    path = write_audio(tmp_path / f"song{suffix}", SONG)
    before = identify(os.fsencode(path)).digest
    retag(path, title="New", lyrics="la " * 5000)
    assert identify(os.fsencode(path)).digest == before
    assert identify(os.fsencode(write_audio(path, sound("harsh")))).digest != before


def test_the_network_leaves_no_telemetry_behind(tmp_path):
    """With telemetry on, ONNX Runtime stores a device id and an outbox in the home folder."""
    home = tmp_path / "home"
    home.mkdir()
    code = (
        "import numpy; from musrec_desktop.audio.network import run_network; "
        "run_network(numpy.zeros((1, 127, 64), 'f4'))"
    )
    subprocess.run([sys.executable, "-c", code], env={"HOME": str(home)}, check=True)
    assert list(home.rglob("*")) == []


@pytest.mark.parametrize(("suffix", "seconds"), [(".flac", 4), (".flac", 26), (".mp3", 4)])
def test_a_span_is_analysed_as_it_would_be_in_a_file_of_its_own(tmp_path, suffix, seconds):
    song, other = sound("calm", seconds=seconds), sound("harsh", seconds=3)
    image = write_audio(tmp_path / f"image{suffix}", np.concatenate([other, song, other]))
    span, _, complete = analyse(os.fsencode(image), 3, 3 + seconds)
    alone = analyse(os.fsencode(write_audio(tmp_path / f"song{suffix}", song))).vectors
    assert complete
    assert span["sound"] @ alone["sound"] > 0.99
    assert span["mfs"] == pytest.approx(alone["mfs"], abs=0.2)

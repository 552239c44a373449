"""Chained Ogg files, and CDs with pre-emphasis or DTS."""

import os
import wave
from pathlib import Path

import numpy as np
import pytest

from musrec_desktop.audio.decode import read_excerpts
from musrec_desktop.audio.digest import identify
from musrec_desktop.audio.encode import encode
from musrec_desktop.metadata.ffmpeg import open_audio
from musrec_desktop.metadata.reading import read_metadata
from musrec_desktop.playback.decoding import decode_span, waveform_levels
from musrec_desktop.playback.messages import Span
from tests.audio_files import RATE, tone, write_audio, write_chain


def played(span, offset=0):
    blocks = list(decode_span(span, offset))
    return np.concatenate([block.samples[:, 0] for block in blocks]), blocks[0].rate


def pitch(samples, rate):
    return round(np.abs(np.fft.rfft(samples)).argmax() * rate / len(samples), -2)


@pytest.fixture(scope="module", params=["vorbis", "libopus", "flac"])
def chain(request, tmp_path_factory):
    """Tones of 300, 600 and 900 Hz, for 3, 4 and 5 s. The second has another rate."""
    links = tone(300, 3), (tone(600, 4), 48_000), tone(900, 5)
    return bytes(
        write_chain(tmp_path_factory.mktemp("chain") / "a.ogg", *links, codec=request.param)
    )


@pytest.mark.parametrize(
    ("offset", "hertz"), [(0, 300), (1.2, 300), (3.2, 600), (4.5, 600), (9, 900)]
)
def test_a_seek_in_a_chain_plays_on_from_there_to_the_end(chain, offset, hertz):
    samples, rate = played(Span(chain), offset)
    assert len(samples) / rate == pytest.approx(12 - offset, abs=0.1)
    assert (pitch(samples[: rate // 2], rate), pitch(samples[-rate:], rate)) == (hertz, 900)


@pytest.mark.parametrize("offset", [5.4, 5.6, 5.8])
def test_a_seek_near_the_end_of_ogg_flac_is_exact(tmp_path, offset):
    span = Span(bytes(write_chain(tmp_path / "a.ogg", tone(300, 5.9), codec="flac")))
    assert np.array_equal(played(span, offset)[0], played(span)[0][round(offset * RATE) :])


def test_a_chain_is_measured_drawn_and_converted_whole(chain, tmp_path):
    assert read_metadata(chain, b"").duration == pytest.approx(12, abs=0.1)
    assert identify(chain).duration == pytest.approx(12, abs=0.1)
    assert len(list(waveform_levels(Span(chain)))) == 200
    excerpts = read_excerpts(chain, count=3).samples
    assert [pitch(samples, RATE) for samples in excerpts] == [300, 600, 900]
    encode(chain, tmp_path / "a.mp3")
    assert read_metadata(bytes(tmp_path / "a.mp3"), b"").duration == pytest.approx(12, abs=0.2)


def test_a_link_that_was_cut_off_does_not_hide_the_next(tmp_path):
    first, second = (write_audio(tmp_path / "a.opus", tone(n, 4)).read_bytes() for n in (300, 900))
    (tmp_path / "a.opus").write_bytes(first[: len(first) * 2 // 3] + second)
    samples, rate = played(Span(bytes(tmp_path / "a.opus")), 4)
    assert pitch(samples, rate) == 900


@pytest.mark.parametrize("hertz", [100, 1000, 5000, 10_000, 16_000])
def test_pre_emphasis_is_undone_as_a_cd_player_does(tmp_path, hertz):
    path = bytes(write_audio(tmp_path / "a.flac", tone(hertz, 3)))
    angular = 2 * np.pi * hertz
    wanted = 10 * np.log10((1 + (angular * 15e-6) ** 2) / (1 + (angular * 50e-6) ** 2))
    plain, lowered = (played(Span(path, 1.5, 2.5, marked))[0] for marked in (False, True))
    encode(path, tmp_path / "cut.flac", start=1.5, end=2.5, de_emphasise=True)
    for samples in (lowered, played(Span(bytes(tmp_path / "cut.flac")))[0]):
        assert len(samples) == RATE
        assert 20 * np.log10(samples.std() / plain.std()) == pytest.approx(wanted, abs=0.1)


def test_dts_in_a_wav_file_is_not_taken_for_samples(tmp_path):
    header, random = bytes.fromhex("7ffe8001fc3c7ff0a2c001380003ef7f"), np.random.default_rng(0)
    frames = b"".join(header + random.bytes(2048 - len(header)) for _ in range(100))
    with wave.open(str(tmp_path / "a.wav"), "wb") as file:
        file.setparams((2, 2, RATE, 0, "NONE", ""))
        file.writeframes(bytes(100_000) + frames)
    with open_audio(bytes(tmp_path / "a.wav")) as container:
        assert container.streams.audio[0].codec_context.codec.canonical_name == "dts"


def test_a_chain_that_was_taken_for_its_first_link_is_analysed_again(chain, empty_library, scan):
    scan(empty_library, Path(os.fsdecode(chain)))
    with empty_library.writing() as db:
        db.execute("UPDATE files SET needs_reading = 1")
    assert "Analysing" not in scan(empty_library)
    with empty_library.writing() as db:
        db.execute("UPDATE files SET needs_reading = 1, duration = 3")
    assert "Analysing" in scan(empty_library)

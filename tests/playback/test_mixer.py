"""The samples that the output is given, beside those of the files."""

import os
import threading
from pathlib import Path

import numpy as np
import pytest
import soundfile
import soxr
from hypothesis import given
from hypothesis import strategies as st
from mutagen.mp4 import MP4

from musrec_desktop.playback.decoding import waveform_levels
from musrec_desktop.playback.dynamics import LOOKAHEAD_FRAMES, Limiter
from musrec_desktop.playback.messages import Request, Source, Span
from musrec_desktop.playback.mixer import DECLICK_SECONDS, Mixer
from tests.audio_files import RATE
from tests.playback.signals import encode, music, write_exactly
from tests.sound_server import wait_until

DECLICK = round(DECLICK_SECONDS * RATE)


class Output:
    """Calls the mixer as a device would, but as fast as the decoders can go."""

    def __init__(self, *sources, rate=RATE, **request):
        self.mixer, self.blocks = Mixer(rate), []
        numbered = [source._replace(serial=number) for number, source in enumerate(sources)]
        self.request = Request(*numbered, playing=True)
        self.change(**request)

    def change(self, **changes):
        self.request = self.request._replace(**changes)
        self.mixer.update(self.request)

    def play(self, seconds=np.inf):
        """All that has been heard so far."""
        for _ in range(int(min(seconds, 100) * 100)):
            ended = self.mixer.position and self.mixer.position.ended
            wait_until(self._is_decoded)
            self.blocks.append(self.mixer.render(self.mixer.rate // 100))
            if ended:
                break
        return np.concatenate(self.blocks)[LOOKAHEAD_FRAMES:]

    def _is_decoded(self):
        inputs = [self.mixer._voice and self.mixer._voice.input, self.mixer._upcoming]
        readers = [one.reader for one in inputs if one]
        return all(reader.finished or reader.audible_seconds_left > 10 for reader in readers)


def source(path, start=0.0, end=None, **rest):
    return Source(Span(path, start, end), **rest)


def assert_is(heard, expected, tolerance=0.0):
    """And then silence."""
    np.testing.assert_allclose(heard[: len(expected)], expected, atol=tolerance, rtol=0)
    assert np.abs(heard[len(expected) :]).max(initial=0) <= tolerance


def largest_step(samples):
    return np.abs(np.diff(samples, axis=0)).max()


def write_itunes_aac(path, samples):
    """No edit list; iTunSMPB gives the priming, the padding and the length."""
    padded = np.pad(samples, [(0, 1500), (0, 0)])
    encode(path, padded, "aac", muxer={"use_editlist": "0"}, aac_pns="0", aac_coder="fast")
    file = MP4(path)
    fields = f" 00000000 {1024:08X} {1500:08X} {len(samples):016X}" + " 00000000" * 8
    file["----:com.apple.iTunes:iTunSMPB"] = [fields.encode()]
    file.save()


def write_vorbis(path, samples):
    with soundfile.SoundFile(path, "w", RATE, 2, compression_level=0.2) as file:
        for block in np.array_split(samples, 20):
            file.write(block)


WRITERS = {  # each with how far a sample may be from the source
    "flac": (write_exactly, 0),
    "wav": (write_exactly, 0),
    "alac.m4a": (lambda path, samples: encode(path, samples, "alac"), 0),
    "ogg": (write_vorbis, 0.02),
    "opus": (lambda path, samples: encode(path, samples, "libopus", 48_000), 0.02),
    "mp3": (lambda path, samples: encode(path, samples, "libmp3lame", abr="1"), 0.02),
    "itunes.m4a": (write_itunes_aac, 0.02),
}


@pytest.mark.parametrize("kind", WRITERS)
def test_an_album_joins_to_the_sample(kind, tmp_path):
    (write, tolerance), rate = WRITERS[kind], 48_000 if kind == "opus" else RATE
    album, cut = music(1.3, rate=rate), 30_011
    paths = [tmp_path / f"{number}.{kind}" for number in (1, 2)]
    for path, part in zip(paths, np.split(album, [cut]), strict=True):
        write(path, part)
    heard = Output(*(source(bytes(path)) for path in paths), rate=rate).play()
    assert np.flatnonzero(heard.any(axis=1))[-1] == len(album) - 1
    error = np.abs(heard[: len(album)] - album)
    # A lossy codec is less exact at a file's ends. One sample's shift would be off by 0.03.
    assert error.mean() <= tolerance / 4 and error[cut - 500 : cut + 500].mean() <= tolerance


@pytest.fixture(scope="module")
def long_files(tmp_path_factory):
    """Silence, tones and noise in turn, so that bit rates and block sizes vary."""
    folder, samples = tmp_path_factory.mktemp("long"), music(5)
    samples[:RATE] = 0
    noise = np.random.default_rng(0).uniform(-0.2, 0.2, samples.shape).astype(np.float32)
    samples += noise * (np.arange(len(samples)) % 9000 < 900)[:, None]
    for kind, (write, _) in WRITERS.items():
        write(folder / f"long.{kind}", samples)
    encode(folder / "long.bare.mp3", samples, "libmp3lame", muxer={"write_xing": "0"}, abr="1")
    encode(folder / "long.wv", samples, "wavpack")
    return folder


@pytest.mark.parametrize("kind", [*WRITERS, "bare.mp3", "wv"])
def test_seeks_and_the_tracks_of_a_cue_sheet_land_on_the_sample(kind, long_files):
    path, rate = bytes(long_files / f"long.{kind}"), 48_000 if kind == "opus" else RATE
    whole = Output(source(path), rate=rate).play()
    for seconds in (97 / 75, 2.52, 290 / 75):
        sought = Output(source(path, 0.2, offset=seconds - 0.2), rate=rate).play(0.2)
        expected = whole[round(seconds * rate) :][: len(sought)]
        assert_is(sought[rate // 100 :], expected[rate // 100 :], 0.001)
    cut = Output(source(path, 0, 203 / 75), source(path, 203 / 75, 4), rate=rate).play()
    assert_is(cut, whole[: 4 * rate], 0.001)


def test_resampling_runs_on_across_a_join(tmp_path):
    album = music(1)
    parts = enumerate(np.split(album, [20_011]))
    sources = [source(write_exactly(tmp_path / f"{name}.flac", part)) for name, part in parts]
    assert_is(Output(*sources, rate=48_000).play(), soxr.resample(album, RATE, 48_000), 1e-5)


def test_rate_and_channels_may_change_between_tracks(tmp_path):
    first, second = music(0.5, rate=96_000), music(0.5, 1, rate=22_050)[:, 0]
    heard = Output(
        source(write_exactly(tmp_path / "stereo.flac", first, 96_000)),
        source(write_exactly(tmp_path / "mono.flac", second, 22_050)),
    ).play()
    both_sides = soxr.resample(second, 22_050, RATE)[:, None].repeat(2, axis=1)
    assert_is(heard, np.concatenate([soxr.resample(first, 96_000, RATE), both_sides]), 1e-5)


def test_surround_is_mixed_down_as_the_itu_says(tmp_path):
    channels = np.hstack([music(0.2, seed) for seed in range(3)])
    left, right, centre, _bass, back_left, back_right = channels.T
    expected = [left + (centre + back_left) / 2**0.5, right + (centre + back_right) / 2**0.5]
    heard = Output(source(write_exactly(tmp_path / "5.1.flac", channels))).play()
    assert_is(heard, np.transpose(expected), 1e-5)


@pytest.fixture
def song(tmp_path):
    samples = music(1)
    return samples, write_exactly(tmp_path / "song.flac", samples)


def test_each_track_has_its_own_gain_under_the_volume(song):
    samples, path = song
    heard = Output(source(path, gain=0.25), source(path, gain=4), volume=0.5).play()
    assert_is(heard, np.concatenate([samples / 8, samples * 2]))


def test_a_gain_that_would_clip_is_limited(song):
    samples, path = song
    heard = Output(source(path, gain=8)).play()[: len(samples)]
    assert 0.95 < np.abs(heard).max() <= 1 + 1e-6
    assert np.corrcoef(heard[:, 0], samples[:, 0])[0, 1] > 0.99


@given(st.lists(st.tuples(st.integers(1, 900), st.floats(0, 9)), min_size=1, max_size=12))
def test_no_sample_passes_the_limiter_too_loud(blocks):
    limiter, rng = Limiter(), np.random.default_rng(0)
    for frames, level in blocks:
        samples = (level * rng.uniform(-1, 1, (frames, 2)) ** 9).astype(np.float32)
        assert np.abs(limiter.apply(samples, RATE)).max() <= 1 + 1e-6


def test_nothing_that_the_listener_does_clicks(tmp_path):
    path = write_exactly(tmp_path / "steady.flac", np.full((3 * RATE, 2), 0.5))
    output = Output(source(path, offset=0.1))
    for change in [
        {"playing": False}, {"playing": True}, {"volume": 0},
        {"playing": False, "volume": 1}, {"playing": True}, {"volume": 0.7},
        {"current": source(path, offset=2, serial=1)},
        {"current": source(path, offset=2, serial=1, gain=0.1)}, {"current": None},
    ]:  # fmt: skip
        output.play(0.05)
        output.change(**change)
    heard = output.play(0.05)
    assert heard.max() == 0.5 and not heard[-100:].any() and largest_step(heard) < 0.003


def test_a_pause_loses_nothing(song):
    samples, path = song
    output = Output(source(path))
    output.play(0.3)
    output.change(playing=False)
    assert not output.play(0.2)[-RATE // 10 :].any()
    assert output.mixer.position.seconds == pytest.approx(0.3 + DECLICK_SECONDS)
    output.change(playing=True)
    assert_is(output.play()[RATE // 2 + DECLICK :], samples[round(0.3 * RATE) + 2 * DECLICK :])


def test_a_crossfade_keeps_the_power_and_skips_trailing_silence(tmp_path):
    left, right = np.zeros((2, 4 * RATE, 2))
    left[: 2 * RATE, 0] = right[:, 1] = 0.5
    first = write_exactly(tmp_path / "left.flac", np.pad(left, [(0, 25 * RATE), (0, 0)]))
    heard = Output(
        source(first), source(write_exactly(tmp_path / "right.flac", right), crossfade=1)
    )
    heard = heard.play()
    overlap = np.flatnonzero((heard > 1e-3).all(axis=1)) / RATE
    assert (overlap[0], overlap[-1]) == pytest.approx((1, 2), abs=0.1)
    np.testing.assert_allclose(np.linalg.norm(heard[: round(4.9 * RATE)], axis=1), 0.5, atol=0.04)
    assert len(heard) / RATE == pytest.approx(5, abs=0.15)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs a named pipe")
def test_a_read_may_stall_for_more_than_five_seconds(tmp_path):
    samples = music(16)
    data = Path(os.fsdecode(write_exactly(tmp_path / "song.wav", samples))).read_bytes()
    os.mkfifo(pipe := tmp_path / "slow.wav")
    stall_ends = threading.Event()

    def serve():
        with pipe.open("wb") as file:
            file.write(data[: len(data) * 7 // 8])
            file.flush()
            stall_ends.wait()
            file.write(data[len(data) * 7 // 8 :])

    threading.Thread(target=serve, daemon=True).start()
    output = Output(source(bytes(pipe)))
    wait_until(output._is_decoded)
    output.blocks += [output.mixer.render(RATE // 100) for _ in range(800)]
    stall_ends.set()
    assert_is(output.play(), samples)


@pytest.mark.parametrize(
    ("content", "reason"),
    [(None, "its file is missing"), (b"junk", "the file is damaged or is not audio")],
)
def test_a_bad_file_ends_with_its_reason_and_spares_the_track_before(
    content, reason, song, tmp_path
):
    (samples, path), bad = song, tmp_path / "bad.mp3"
    if content:
        bad.write_bytes(content)
    output = Output(source(path), source(bytes(bad)))
    assert_is(output.play(), samples)
    assert (output.mixer.position.serial, output.mixer.position.error) == (1, reason)


def test_a_late_request_does_not_restart_the_track_that_followed(song):
    samples, path = song
    output = Output(source(path), source(path))
    output.play(1.2)
    output.change(upcoming=source(path, serial=2))  # the window has not heard of the join yet
    output.play(0.2)
    output.change(current=source(path, serial=1), upcoming=None)
    assert_is(output.play(), np.concatenate([samples, samples]))


def test_the_waveform_is_that_of_the_span(tmp_path):
    steps = np.repeat([0.1, 0.2, 0.4, 0.8], 4 * RATE)
    levels = list(waveform_levels(Span(write_exactly(tmp_path / "steps.wav", steps), 4, 12)))
    assert np.take(levels, [10, 80, 110, 180]) == pytest.approx([0.2, 0.2, 0.4, 0.4], abs=1e-3)

import os

import numpy as np
import pytest
import soundfile

from musrec_desktop.audio.analysis import analyse
from tests.audio_files import RATE, sound, write_audio


def measures(path, *span):
    return analyse(os.fsencode(path), *span).measures


def rock_beat(bpm, seconds=12):
    """A bass drum on beats one and three, a snare on two and four, and a hi-hat on each half."""
    time = np.arange(seconds * RATE) / RATE
    beats, noise = time * bpm / 60, np.random.default_rng(0).standard_normal(len(time))

    def decay(every, offset, rate):
        return np.exp(-rate * ((beats - offset) % every) * 60 / bpm)

    kick = np.sin(2 * np.pi * 60 * time) * decay(2, 0, 18)
    snare = (0.4 * noise + np.sin(2 * np.pi * 190 * time) / 3) * decay(2, 1, 25)
    hats = 0.05 * np.diff(noise, prepend=0) * decay(0.5, 0, 50)
    chord = sum(np.sin(2 * np.pi * hertz * time) for hertz in (110, 220, 330, 554)) / 30
    return (0.4 * (kick + snare + hats + chord) + 0.004 * noise).astype(np.float32)


def wav(folder, *channels, rate=RATE):
    soundfile.write(folder / "a.wav", np.column_stack(channels), rate, "FLOAT")
    return folder / "a.wav"


def tone(decibels, hertz=997, seconds=8, rate=RATE):
    return 10 ** (decibels / 20) * np.sin(2 * np.pi * hertz * np.arange(seconds * rate) / rate)


@pytest.mark.parametrize("bpm", [88, 104, 128, 150])
def test_a_beat_has_its_tempo(tmp_path, bpm):
    assert measures(wav(tmp_path, rock_beat(bpm)))["bpm"] == pytest.approx(bpm, abs=1)


@pytest.mark.parametrize("name", ["noise", "drone", "one second"])
def test_tempo_is_withheld_without_a_pulse(tmp_path, name):
    samples = {
        "noise": np.random.default_rng(0).standard_normal(30 * RATE) / 10,
        "drone": tone(-20, 110, 30) + tone(-26, 331, 30),
        "one second": rock_beat(120, 1),
    }[name]
    assert measures(wav(tmp_path, samples))["bpm"] is None


@pytest.mark.parametrize("rate", [22_050, 44_100, 96_000])
def test_the_standards_reference_tone_reads_its_level(tmp_path, rate):
    reference = tone(-23, rate=rate)
    found = measures(wav(tmp_path, reference, reference, rate=rate))["loudness"]
    assert found == pytest.approx(-23, abs=0.1)


def test_channels_add_up_however_they_are_mixed(tmp_path):
    assert measures(wav(tmp_path, tone(-23)))["loudness"] == pytest.approx(-26, abs=0.1)
    for other, expected in [(tone(-23, 1200), -22.8), (tone(-200), -26), (-tone(-29), -25)]:
        found = measures(wav(tmp_path, tone(-23), other))["loudness"]
        assert found == pytest.approx(expected, abs=0.2)


def test_loudness_weights_frequencies_and_ignores_soft_passages(tmp_path):
    assert measures(wav(tmp_path, tone(-20, 8000)))["loudness"] == pytest.approx(-19.7, abs=0.2)
    assert measures(wav(tmp_path, tone(-20, 40)))["loudness"] == pytest.approx(-29.3, abs=0.4)
    with_a_hush = np.concatenate([tone(-20, seconds=15), tone(-50, seconds=15)])
    assert measures(wav(tmp_path, with_a_hush))["loudness"] == pytest.approx(-23, abs=0.3)


def test_measures_keep_to_a_tracks_span(tmp_path):
    path = wav(tmp_path, np.concatenate([rock_beat(96), rock_beat(140) / 10]))
    first, second = measures(path, 0, 12), measures(path, 12, None)
    assert (first["bpm"], second["bpm"]) == pytest.approx((96, 140), abs=1)
    assert first["loudness"] - second["loudness"] == pytest.approx(19, abs=1.5)


def test_damaged_samples_spoil_no_measure(tmp_path):
    samples = rock_beat(120, 30)
    whole = measures(wav(tmp_path, samples, samples))
    samples[: 3 * RATE] = np.nan
    assert measures(wav(tmp_path, samples, samples)) == pytest.approx(whole, abs=8)


def test_a_harsh_beat_has_more_energy_than_slow_chimes_and_neither_is_sung(tmp_path):
    calm = measures(write_audio(tmp_path / "calm.flac", sound("calm")))
    loud = measures(write_audio(tmp_path / "loud.flac", (sound("harsh") + sound("beat")) / 2))
    assert calm["energy"] + 30 < loud["energy"]
    assert max(calm["vocals"], loud["vocals"]) < 50

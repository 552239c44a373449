"""The equaliser's effect on the samples that the output is given, and AutoEq's files."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.interpolate import PchipInterpolator

from musrec_desktop.errors import UserError
from musrec_desktop.playback.autoeq import read_correction
from musrec_desktop.playback.convolution import Convolver, filter_for
from musrec_desktop.playback.equaliser import BANDS, FREQUENCIES, PRESETS, Equaliser
from tests.audio_files import RATE
from tests.playback.signals import music, write_exactly
from tests.playback.test_mixer import Output, assert_is, largest_step, source

PARAMETRIC = """Preamp: -5.2 dB
Filter 1: ON LSC Fc 105 Hz Gain 5.0 dB Q 0.70
Filter 2: ON PK Fc 40 Hz Gain -3.0 dB Q 2.50
Filter 3: ON PK Fc 3000 Hz Gain -6.5 dB Q 4.00
Filter 4: OFF PK Fc 500 Hz Gain 9.0 dB Q 1.00
Filter 5: ON HSC Fc 10000 Hz Gain 3.0 dB Q 0.70
"""
bands = st.lists(st.integers(-12, 12), min_size=10, max_size=10)


def stereo(samples):
    return np.stack([samples, -samples], axis=1)


def correction(tmp_path, text, encoding="utf-8"):
    (path := tmp_path / "Acme HP-1 ParametricEQ.txt").write_text(text, encoding)
    return read_correction(path)


def gains_heard(tmp_path, equaliser, hertz, rate=RATE):
    """Plays a tone at each frequency together, and measures each one's change in dB."""
    time = np.arange(2 * RATE) / RATE
    tones = sum(0.05 * np.sin(2 * np.pi * one * time) for one in hertz)
    write_exactly(path := tmp_path / "tones.flac", stereo(tones))
    output = Output(source(bytes(path)), rate=rate, equaliser=equaliser.output_curve())
    second = output.play()[rate // 2 :][:rate]
    np.testing.assert_allclose(second[:, 0], -second[:, 1], atol=1e-3)
    return 20 * np.log10(np.abs(np.fft.rfft(second[:, 0]))[hertz] * 2 / rate / 0.05)


@pytest.mark.parametrize("rate", [RATE, 96_000])
def test_each_band_is_heard_at_its_slider_less_the_headroom(tmp_path, rate):
    sliders = [12, -12, 6, 0, -3, 9, -9, 0, 4, -12]
    heard = gains_heard(tmp_path, Equaliser(True, sliders), [int(one) for one in BANDS], rate)
    np.testing.assert_allclose(heard, np.array(sliders) - 12, atol=0.5)


def cookbook(kind, centre, gain, q, hertz):
    """The dB of a biquad, from its coefficients."""
    a, w = 10 ** (gain / 40), 2 * np.pi * centre / 48_000
    alpha, cos = np.sin(w) / (2 * q), np.cos(w)
    if kind == "PK":
        top, bottom = ([1 + alpha * x, -2 * cos, 1 - alpha * x] for x in (a, 1 / a))
    else:
        sign, root = 1 if kind == "LSC" else -1, 2 * a**0.5 * alpha
        less, more = (a + 1 + side * sign * (a - 1) * cos for side in (-1, 1))
        top = a * np.array([less + root, 2 * (sign * (a - 1) - (a + 1) * cos), less - root])
        bottom = [more + root, -2 * (sign * (a - 1) + (a + 1) * cos), more - root]
    z = np.exp(2j * np.pi * np.array(hertz) / 48_000)
    return 20 * np.log10(np.abs(np.polyval(top, z) / np.polyval(bottom, z)))


def test_a_parametric_file_sounds_as_its_biquads_would(tmp_path):
    name, curve = correction(tmp_path, PARAMETRIC)
    equaliser = Equaliser(True, correction=curve)
    hertz = [20, 40, 105, 500, 2700, 3000, 10_000, 16_000]
    filters = [("LSC", 105, 5, 0.7), ("PK", 40, -3, 2.5), ("PK", 3000, -6.5, 4)]
    expected = sum(cookbook(*one, hertz) for one in [*filters, ("HSC", 10_000, 3, 0.7)])
    assert name == "Acme HP-1"
    heard = gains_heard(tmp_path, equaliser, hertz)
    np.testing.assert_allclose(heard, expected - equaliser.headroom(), atol=0.1)


def test_a_graphic_file_and_the_sliders_add_up(tmp_path):
    _, curve = correction(tmp_path, "GraphicEQ: 20 -1.0; 250 -1; 1000 -9.0; 4000 -2.5")
    equaliser = Equaliser(True, [0] * 8 + [-4, -4], correction=curve)
    heard = gains_heard(tmp_path, equaliser, [100, 500, 1000, 12_000])
    np.testing.assert_allclose(heard, [-1, -5, -9, -6.5], atol=0.1)


@pytest.mark.parametrize("equaliser", [Equaliser(False, PRESETS["Rock"]), Equaliser(True)])
def test_off_or_flat_changes_no_sample(tmp_path, equaliser):
    write_exactly(path := tmp_path / "a.flac", samples := music(1))
    assert_is(Output(source(bytes(path)), equaliser=equaliser.output_curve()).play(), samples)


def test_switching_makes_no_click_and_leaves_no_trace(tmp_path):
    tone = np.round(stereo(0.5 * np.sin(2 * np.pi * 60 * np.arange(2 * RATE) / RATE)) * 2**15)
    write_exactly(path := tmp_path / "a.flac", tone := tone / 2**15)
    output = Output(source(bytes(path)))
    for name in ["Less bass", "Rock", "More treble", "Flat"]:
        output.play(0.02 if name == "More treble" else 0.2)
        output.change(equaliser=Equaliser(True, PRESETS[name]).output_curve())
    heard = output.play()
    assert largest_step(heard[:RATE]) < 1.3 * largest_step(tone)
    assert np.abs(heard[:RATE] - tone[:RATE]).max() > 0.2
    assert_is(heard[RATE:], tone[RATE:])


def test_a_full_scale_square_wave_never_clips(tmp_path):
    square = np.sign(np.sin(2 * np.pi * 50 * np.arange(RATE) / RATE)) * (1 - 2**-15)
    write_exactly(path := tmp_path / "a.flac", stereo(square))
    curve = Equaliser(True, PRESETS["Less bass"]).output_curve()  # which raises this wave's peaks
    assert 0.9 < np.abs(Output(source(bytes(path)), equaliser=curve).play()).max() <= 1 + 1e-6


@settings(max_examples=15)
@given(bands, st.lists(st.integers(1, 9000), min_size=1, max_size=4))
def test_the_size_of_the_blocks_makes_no_difference(sliders, sizes):
    chosen = filter_for(Equaliser(True, sliders).output_curve(), RATE)
    noise = np.random.default_rng(0).uniform(-0.5, 0.5, (sum(sizes), 2)).astype(np.float32)
    in_blocks = map(Convolver(RATE, chosen).apply, np.split(noise, np.cumsum(sizes)[:-1]))
    whole = Convolver(RATE, chosen).apply(noise)
    np.testing.assert_allclose(np.concatenate(list(in_blocks)), whole, atol=1e-5)


@given(bands)
def test_the_curve_between_the_sliders_is_pchip(sliders):
    octaves = np.clip(np.log2(FREQUENCIES / BANDS[0]), 0, 9)
    expected = PchipInterpolator(range(-1, 11), [sliders[0], *sliders, sliders[-1]])(octaves)
    np.testing.assert_allclose(Equaliser(True, sliders).curve(), expected, atol=1e-9)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (PARAMETRIC.replace("\n", "\r\n\r\n"), "utf-16"),
        ("Filter Settings file\n# Filter: mine\n" + PARAMETRIC.replace(".", ","), "utf-8-sig"),
        (PARAMETRIC.lower().replace(" ", "\t").replace("-", "\u2212"), "utf-8"),
        (PARAMETRIC.replace("3000 Hz", "3 kHz").replace("Filter 1", "Filter"), "utf-8"),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, text, encoding):
    assert correction(tmp_path, text, encoding) == correction(tmp_path, PARAMETRIC)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("frequency,raw\n20,1.5\n", "has no filters. Choose the file that ends in"),
        (PARAMETRIC.replace("HSC", "BP"), "line 6: a filter should read like"),
        (PARAMETRIC.replace("10000", "10,000"), "line 6: 10,000 Hz is ambiguous"),
        (PARAMETRIC.replace("4.00", "0"), "line 4: the Q 0 is not between"),
        ("Channel: L\n" + PARAMETRIC, "line 1: “Channel” is not supported"),
        ("GraphicEQ: 20 -1; 40", "“40” is not a frequency and a gain"),
        (PARAMETRIC * 10, "more than 40 dB"),
        (PARAMETRIC * 30, "more than 100 filters"),
    ],
)
def test_a_file_that_cannot_be_followed_is_refused_with_the_reason(tmp_path, text, reason):
    with pytest.raises(UserError, match=reason):
        correction(tmp_path, text)

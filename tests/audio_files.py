"""Small, real audio files for tests."""

import os
import struct
from fractions import Fraction

import av
import numpy as np
import soxr
from mediafile import MediaFile

RATE = 44_100
CODECS = {
    ".mp3": "libmp3lame", ".flac": "flac", ".ogg": "vorbis", ".opus": "libopus", ".m4a": "aac",
    ".wav": "pcm_s16le", ".aiff": "pcm_s16be", ".wma": "wmav2", ".wv": "wavpack",
}  # fmt: skip
_ENCODER_OPTIONS = {
    "vorbis": {"strict": "experimental"},
    "libmp3lame": {"reservoir": "0"},  # with one, PyAV 19.2 fails at a constant bit rate
}


def sound(style, seed=0, seconds=4.0):
    """Tracks of one style are alike and no two are the same."""
    rng = np.random.default_rng(seed)
    time = np.arange(int(seconds * RATE)) / RATE
    noise = rng.standard_normal(len(time))
    if style == "calm":
        root = rng.uniform(110, 220)
        pitches = root * rng.choice([1, 1.25, 1.5, 2, 3], 1 + int(seconds))[time.astype(int)]
        tone = sum(np.sin(2 * np.pi * n * pitches * time) / n**2 for n in range(1, 7))
        return (0.25 * tone * np.exp(-2 * (time % 1)) + 0.001 * noise).astype(np.float32)
    if style == "harsh":
        saw = 2 * (rng.uniform(60, 140) * time % 1) - 1
        return (0.3 * np.tanh(4 * saw + rng.uniform(1, 4) * noise)).astype(np.float32)
    beat = time * rng.uniform(1.9, 2.4) % 1
    kick = np.sin(2 * np.pi * rng.uniform(45, 70) * time) * np.exp(-9 * beat)
    hats = np.diff(noise, prepend=0) * np.exp(-30 * ((beat + 0.5) % 1)) * rng.uniform(0.02, 0.2)
    return (0.6 * kick + hats + 0.002 * noise).astype(np.float32)


def write_audio(
    path, samples, *, rate=RATE, layout="stereo", codec=None, options=None, muxed=None, **tags
):
    """FFmpeg writes the fields in `muxed`, and mediafile the others."""
    codec = codec or CODECS[path.suffix.lower()]
    rate = 48_000 if codec == "libopus" else rate
    path.parent.mkdir(parents=True, exist_ok=True)
    frame = av.AudioFrame.from_ndarray(soxr.resample(samples, RATE, rate)[None], "flt", "mono")
    frame.sample_rate, frame.pts = rate, 0
    with av.open(os.fspath(path), "w", container_options=options or {}) as container:
        container.metadata.update(muxed or {})
        stream = container.add_stream(codec, rate, _ENCODER_OPTIONS.get(codec), layout=layout)
        stream.codec_context.bit_rate = 128_000 if rate > 24_000 else 48_000
        container.mux([*stream.encode(frame), *stream.encode(None)])
    if tags:
        retag(path, **tags)
    return path


def id3v2(version=4, junk=b"", **bodies):
    """A tag of under 128 bytes, with these frames exactly."""
    frames = b"".join(n.encode() + struct.pack(">IH", len(b), 0) + b for n, b in bodies.items())
    return b"ID3" + bytes([version, 0, 0, 0, 0, 0, len(frames + junk)]) + frames + junk


def wrap(path, before=b"", after=b""):
    path.write_bytes(before + path.read_bytes() + after)
    return path


def retag(path, **tags):
    media = MediaFile(os.fspath(path))
    media.update(tags)
    media.save()


def write_collection(folder):
    """Three styles, each of three artists with two songs. Each style's last artist has no genre."""
    for style, genre in {"calm": "Ambient", "harsh": "Metal; Punk", "beat": "Techno"}.items():
        for number in range(6):
            artist = f"{style.title()} {'ABC'[number // 2]}"
            write_audio(
                folder / artist / f"{style}{number}.flac",
                sound(style, number),
                layout="mono",
                title=f"{style} song {number}",
                artist=artist,
                album=f"{artist} album",
                track=1 + number % 2,
                year=1990 + 5 * number,
                genres=[genre] if number < 4 else [],
            )
    return folder


def write_chapters(path, starts, seconds=3):
    """A file with a chapter for each title in `starts`, as FFmpeg stores them in its format."""
    codec = {".mka": "flac", ".m4b": "aac"}.get(path.suffix) or CODECS[path.suffix]
    frame = av.AudioFrame.from_ndarray(sound("calm", seconds=seconds)[None], "flt", "mono")
    frame.sample_rate, frame.pts = RATE, 0
    ends = [*starts.values(), seconds][1:]
    with av.open(os.fspath(path), "w") as container:
        container.metadata.update(title="Whole", artist="Kelp")
        container.set_chapters([
            {"id": n, "start": 1000 * start, "end": 1000 * end, "time_base": Fraction(1, 1000),
             "metadata": {"title": title}}
            for n, ((title, start), end) in enumerate(zip(starts.items(), ends, strict=True), 1)
        ])  # fmt: skip
        stream = container.add_stream(codec, 48_000, _ENCODER_OPTIONS.get(codec), layout="stereo")
        stream.codec_context.bit_rate = 64_000
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return path


def write_chain(path, *links, **options):
    """Ogg streams of these samples, one after another. A link may be (samples, rate)."""
    parts = []
    for link in links:
        samples, rate = link if isinstance(link, tuple) else (link, RATE)
        parts.append(write_audio(path, samples, rate=rate, **options).read_bytes())
    path.write_bytes(b"".join(parts))
    return path


def tone(hertz, seconds):
    return (0.3 * np.sin(2 * np.pi * hertz * np.arange(round(seconds * RATE)) / RATE)).astype("f4")

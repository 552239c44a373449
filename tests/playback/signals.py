import av
import numpy as np
import soundfile

from tests.audio_files import RATE


def music(seconds, seed=0, rate=RATE):
    """Stereo that never repeats and that lossy codecs keep, in the steps of 16 bits."""
    rng = np.random.default_rng(seed)
    time = np.arange(round(seconds * rate))[:, None, None] / rate
    pitches, phases = rng.uniform(200, 2500, (2, 5)), rng.uniform(0, 6, (2, 5))
    samples = 0.06 * np.sin(2 * np.pi * pitches * time + phases).sum(axis=2)
    return (np.round(samples * 2**15) / 2**15).astype(np.float32)


def write_exactly(path, samples, rate=RATE):
    """WAV or FLAC, as the path says. Returns the path as the library has it."""
    soundfile.write(path, np.round(samples * 2**15).astype(np.int16), rate)
    return bytes(path)


def encode(path, samples, codec, rate=RATE, layout="stereo", muxer=None, **options):
    frame = av.AudioFrame.from_ndarray(samples.reshape(1, -1), "flt", layout)
    frame.sample_rate, frame.pts = rate, 0
    with av.open(str(path), "w", container_options=muxer or {}) as container:
        stream = container.add_stream(codec, rate, options, layout=layout)
        if "abr" in options or codec in ("aac", "libopus", "wmav2", "mp2"):
            stream.codec_context.bit_rate = 192_000
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return bytes(path)

"""Converting a track into a file that is read while it grows. It runs in a worker process."""

import math
from itertools import chain, islice, repeat
from pathlib import Path
from typing import cast

import numpy as np

from musrec_desktop.arrays import Floats
from musrec_desktop.playback.messages import Span

_CODECS = {  # the container, the codec and its options, by suffix
    # At a constant bit rate, so that apps can work out the length and seek by bytes.
    "mp3": ("mp3", "libmp3lame", {"compression_level": "5"}),
    "opus": ("ogg", "libopus", {}),
}
# The same bytes each time and none rewritten, so that an app can resume anywhere.
_CONTAINER_OPTIONS = {"fflags": "+bitexact", "flush_packets": "1"}
_MP3_CONTAINER_OPTIONS = {"write_xing": "0"}
_MP3_DELAY_SAMPLES = 1105
_MP3_RATES = (32_000, 44_100, 48_000)


def load_libraries() -> None:
    import musrec_desktop.playback.decoding  # noqa: F401


def stop_file(target: Path) -> Path:
    """The file whose existence makes a conversion stop early."""
    return target.with_suffix(".stop")


def convert(span: Span, offset: float, kilobits: int, target: Path) -> None:
    """Encode the span from `offset` seconds on, in the format of `target`'s suffix."""
    import av
    from av.audio.stream import AudioStream

    from musrec_desktop.playback.decoding import decode_span

    container, codec, options = _CODECS[target.suffix[1:]]
    blocks, stop = decode_span(span, offset), stop_file(target)
    if (first := next(blocks, None)) is None:
        return
    layout, channels = ("mono", 1) if first.is_mono else ("stereo", 2)
    rate = first.rate if container == "mp3" and first.rate in _MP3_RATES else 48_000
    muxing = _CONTAINER_OPTIONS | (_MP3_CONTAINER_OPTIONS if container == "mp3" else {})
    with av.open(str(target), "w", container, container_options=muxing) as output:
        stream = cast(AudioStream, output.add_stream(codec, rate, dict(options), layout=layout))
        stream.codec_context.bit_rate = 1000 * kilobits

        def encode(samples: Floats) -> "list[av.Packet[AudioStream]]":
            packed = np.ascontiguousarray(samples[:, :channels], np.float32).reshape(1, -1)
            frame = av.AudioFrame.from_ndarray(packed, "flt", layout)
            frame.sample_rate = first.rate
            return stream.encode(frame)

        seconds, written = 0.0, 0
        for block in chain([first], blocks):
            if stop.exists():
                return
            seconds += len(block.samples) / block.rate
            output.mux(packets := encode(block.samples))
            written += len(packets)
        if container != "mp3":
            output.mux(stream.encode(None))
            return
        # At a constant bit rate, PyAV 19's LAME holds back over a second, and fails to flush that
        # much. Silence pushes it out instead.
        silence = repeat(np.zeros((first.rate // 10, 2), np.float32))
        whole = math.ceil((seconds * rate + _MP3_DELAY_SAMPLES) / stream.codec_context.frame_size)
        output.mux(list(islice(chain.from_iterable(map(encode, silence)), max(0, whole - written))))

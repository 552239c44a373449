"""The system's audio outputs, through miniaudio.

This uses its C interface, as the Python classes cannot tell the default device or its own rate,
and add a second buffer to the latency.
"""

import math
import os
import re
import time
from collections.abc import Callable
from typing import Any, NamedTuple

from miniaudio import ffi, lib

from musrec_desktop.arrays import Floats

HEADPHONES = re.compile("headphone|headset", re.IGNORECASE)
_BACKENDS = ["wasapi", "coreaudio", "pulseaudio", "alsa"]  # PipeWire answers as PulseAudio
_PERIODS = 3
_UNDERRUN_MEMORY_SECONDS = 30
_DUMMY_SINK = "auto_null"  # what PulseAudio and PipeWire offer when there is no device
_NAME = ffi.new("char[]", b"musrec")


def is_miniaudio_usable() -> bool:
    """Whether miniaudio has the settings that a Stream needs, as it has from 1.73 on."""
    return hasattr(ffi.new("ma_device_config *"), "noFixedSizedCallback")


class OutputError(Exception):
    """There is no sound server, or the device cannot be opened."""


class Device(NamedTuple):
    name: str
    is_default: bool
    id: Any

    @property
    def system_name(self) -> str:
        """PulseAudio's name for the sink, which is not translated."""
        return str(ffi.string(ffi.cast("char *", self.id)).decode(errors="replace"))

    @property
    def is_headphones(self) -> bool:
        return bool(HEADPHONES.search(self.name + self.system_name))


class Connection:
    """A connection to the audio backend: `backend`, MUSREC_AUDIO_BACKEND or the first to answer."""

    def __init__(self, backend: str = "") -> None:
        backend = backend or os.environ.get("MUSREC_AUDIO_BACKEND", "")
        config = ffi.new("ma_context_config *", lib.ma_context_config_init())
        config.pulse.pApplicationName = _NAME
        self.context = ffi.new("ma_context *")
        for self.backend in [backend] if backend else _BACKENDS:
            if (code := getattr(lib, f"ma_backend_{self.backend}", None)) is None:
                continue
            if lib.ma_context_init([code], 1, config, self.context) == lib.MA_SUCCESS:
                return
        raise OutputError

    def devices(self) -> list[Device]:
        """The output devices; none once the sound server has gone."""
        found, count = ffi.new("ma_device_info **"), ffi.new("ma_uint32 *")
        if lib.ma_context_get_devices(self.context, found, count, ffi.NULL, ffi.NULL):
            return []
        devices = [
            Device(
                ffi.string(info.name).decode(errors="replace"),
                bool(info.isDefault),
                ffi.new("ma_device_id *", info.id),
            )
            for info in (found[0][number] for number in range(count[0]))
        ]
        is_cardless = self.backend == "alsa" and not os.path.exists("/dev/snd")
        if is_cardless and not any(one.is_default for one in devices):
            return []  # ALSA still lists its plugins
        return [one for one in devices if one.system_name != _DUMMY_SINK]

    def close(self) -> None:
        lib.ma_context_uninit(self.context)


class Stream:
    """A stereo output at the device's own rate. With no device, it follows the default."""

    def __init__(
        self,
        connection: Connection,
        device: Device | None,
        buffer_seconds: float,
        render: Callable[[int], Floats],
        rerouted: Callable[[], object],
    ) -> None:
        self.device_name, self.last_call = device.name if device else "", time.monotonic()
        self.has_underruns = False  # two at least, as a device may be slow to wake
        self._has_begun, self._last_underrun = False, -math.inf

        def fill(_device: Any, output: Any, _input: Any, frames: int) -> None:
            samples = render(frames)
            ffi.memmove(output, samples, samples.nbytes)
            now = time.monotonic()
            if self._has_begun and now - self.last_call > buffer_seconds:
                self.has_underruns |= now - self._last_underrun < _UNDERRUN_MEMORY_SECONDS
                self._last_underrun = now
            self.last_call, self._has_begun = now, True

        config = ffi.new(
            "ma_device_config *", lib.ma_device_config_init(lib.ma_device_type_playback)
        )
        config.playback.format, config.playback.channels = lib.ma_format_f32, 2
        config.playback.pDeviceID = device.id if device else ffi.NULL
        # For PulseAudio, miniaudio takes the period as the whole latency.
        periods = 1 if connection.backend == "pulseaudio" else _PERIODS
        config.periodSizeInMilliseconds = round(1000 * buffer_seconds / periods)
        config.periods = _PERIODS
        config.noFixedSizedCallback = True
        self._callbacks = (  # which must outlive the stream
            ffi.callback(ffi.typeof(config.dataCallback), fill),
            ffi.callback(ffi.typeof(config.notificationCallback), lambda _: rerouted()),
        )
        config.dataCallback, config.notificationCallback = self._callbacks
        self._handle = ffi.new("ma_device *")
        if lib.ma_device_init(connection.context, config, self._handle) != lib.MA_SUCCESS:
            raise OutputError
        self.rate: int = self._handle.sampleRate

    def start(self) -> None:
        if lib.ma_device_start(self._handle) != lib.MA_SUCCESS:
            raise OutputError

    def close(self) -> None:
        lib.ma_device_stop(self._handle)  # or a stream whose server has died would never close
        lib.ma_device_uninit(self._handle)

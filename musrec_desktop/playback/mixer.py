"""The one stream of samples that goes to the output: joins, crossfades, pauses, tone and volume."""

import threading
from collections.abc import Callable

import numpy as np
import soxr

from musrec_desktop.arrays import Floats
from musrec_desktop.playback.convolution import Convolver, filter_for
from musrec_desktop.playback.dynamics import Fade, Limiter, Ramp, silence
from musrec_desktop.playback.messages import Position, Request, Source
from musrec_desktop.playback.read_ahead import ReadAhead

DECLICK_SECONDS = 0.01
_GAIN_CHANGE_SECONDS = 0.5


class Input:
    """A source that is being decoded, at its own rate and with its gain."""

    def __init__(self, source: Source, reader: ReadAhead) -> None:
        self.source, self.reader = source, reader
        self._gain: Ramp | None = None

    def take(self) -> Floats | None:
        if (samples := self.reader.take()) is None:
            return None
        gain = self.source.gain * (self.source.mono_gain if self.reader.is_mono else 1)
        self._gain = self._gain or Ramp(gain)
        if self._gain.target != gain:
            self._gain.move_to(gain, round(_GAIN_CHANGE_SECONDS * self.reader.rate))
        return self._gain.apply(samples)


class Voice:
    """A run of inputs played without gaps. They share a resampler, as restarting one is audible."""

    def __init__(self, first: Input, fade_in_frames: int = 0) -> None:
        self.input = first
        self.fade = Fade(0.0)
        self.fade.move_to(1.0, fade_in_frames)
        self.ended = False
        self.pending = silence(0)  # at the output's rate
        self._rates = (0, 0)
        self._resampler: soxr.ResampleStream | None = None

    def render(self, frames: int, rate: int, follow: Callable[[], Input | None]) -> Floats:
        """The next `frames` frames; fewer at the end, or while the decoder is behind."""
        while len(self.pending) < frames and not self.ended:
            if (samples := self.input.take()) is not None:
                self._push(samples, (self.input.reader.rate, rate))
            elif not self.input.reader.exhausted:
                break
            elif following := follow():
                self.input = following
            else:
                self._flush()
                self.ended = True
        samples, self.pending = self.pending[:frames], self.pending[frames:]
        return self.fade.apply(samples)

    def _push(self, samples: Floats, rates: tuple[int, int]) -> None:
        if rates != self._rates:
            self._flush()
            self._rates = rates
            self._resampler = soxr.ResampleStream(*rates, 2) if rates[0] != rates[1] else None
        if self._resampler:
            samples = self._resampler.resample_chunk(samples)
        self.pending = np.concatenate([self.pending, samples])

    def _flush(self) -> None:
        if self._resampler:
            rest = self._resampler.resample_chunk(silence(0), last=True)
            self.pending, self._resampler = np.concatenate([self.pending, rest]), None


class Mixer:
    """Mixes the voices. The output's thread calls `render`, and the engine's thread the rest."""

    def __init__(self, rate: int) -> None:
        self.rate = rate
        self._lock = threading.Lock()
        self._requested_serial = -1
        self._voice: Voice | None = None
        self._fading_out: list[Voice] = []
        self._upcoming: Input | None = None
        self._playing, self._volume, self._limiter = Fade(0.0), Ramp(1.0), Limiter()
        self._equaliser = Convolver(rate)

    @property
    def position(self) -> Position | None:
        with self._lock:
            if not (voice := self._voice):
                return None
            source, reader = voice.input.source, voice.input.reader
            seconds = max(source.offset, reader.position - len(voice.pending) / self.rate)
            ended = voice.ended and not len(voice.pending)
            error = reader.error if ended else ""
            return Position(source.serial, seconds, bool(reader.rate), ended, error)

    def wait_until_ready(self, seconds: float) -> None:
        if voice := self._voice:
            voice.input.reader.ready.wait(seconds)

    def would_restart(self, serial: int) -> bool:
        """Whether `serial` is a new source, not one that is playing or was last requested."""
        is_playing_it = self._voice is not None and self._voice.input.source.serial == serial
        return serial != self._requested_serial and not is_playing_it

    def update(self, request: Request) -> None:
        wanted = filter_for(request.equaliser, self.rate)  # too slow to do under the lock
        with self._lock:
            if self._equaliser.rate != self.rate:
                self._equaliser = Convolver(self.rate)
            self._equaliser.wanted = wanted
            current, voice = request.current, self._voice
            serial = current.serial if current else -1
            if self.would_restart(serial):
                self._start(current, request.playing)
            self._requested_serial = serial
            if not current or (self._voice and self._voice.input.source.serial == serial):
                self._prepare(request.upcoming)
                if current and self._voice:
                    self._voice.input.source = current
            if self._playing.target != request.playing:
                self._playing.move_to(float(request.playing), self._frames(DECLICK_SECONDS))
            # Not during a pause's fade, which a rising volume would turn into a click.
            if request.playing and self._volume.target != request.volume:
                frames = self._frames(DECLICK_SECONDS) if voice and self._playing.value else 0
                self._volume.move_to(request.volume, frames)

    def fall_silent(self) -> None:
        """Finish all fades at once, because the output has closed."""
        with self._lock:
            self._playing.move_to(0.0, 0)
            self._drop_fading()
            self._limiter = Limiter()
            self._equaliser = Convolver(self._equaliser.rate, self._equaliser.wanted)

    def render(self, frames: int) -> Floats:
        with self._lock:
            # A pause consumes no more than its fade, so that playing goes on from there.
            live = frames if self._playing.target else min(frames, self._playing.frames_left)
            mixed = _padded(self._mix(live) if live else silence(0), frames)
            equalised = self._equaliser.apply(self._playing.apply(mixed))
            return self._limiter.apply(self._volume.apply(equalised), self.rate)

    def _mix(self, frames: int) -> Floats:
        self._crossfade_if_due()
        mixed = self._voice.render(frames, self.rate, self._follow) if self._voice else silence(0)
        for voice in list(self._fading_out):
            samples = voice.render(frames, self.rate, lambda: None)
            mixed = _padded(mixed, frames) + _padded(samples, frames)
            if len(samples) < frames or not voice.fade.frames_left:
                voice.input.reader.close()
                self._fading_out.remove(voice)
        return mixed

    def _frames(self, seconds: float) -> int:
        return round(seconds * self.rate)

    def _start(self, source: Source | None, playing: bool) -> None:
        declick = self._frames(DECLICK_SECONDS)
        self._fading_out += [self._voice] if self._voice else []
        for voice in self._fading_out:
            voice.fade.move_to(0.0, declick)
        if not self._playing.value:
            self._drop_fading()
            self._playing.move_to(float(playing), 0)
        self._voice = None
        if source:
            # The start of a file is left as it is, attack and all.
            fade_in = declick if source.span.start or source.offset else 0
            self._voice = Voice(self._input_for(source), fade_in)

    def _prepare(self, source: Source | None) -> None:
        upcoming = self._input_for(source) if source else None
        if self._upcoming:
            self._upcoming.reader.close()
        self._upcoming = upcoming

    def _input_for(self, source: Source) -> Input:
        """An input for the source, which reuses the upcoming input's decoder for the same audio."""
        old = self._upcoming
        if old and not old.reader.error and (old.source.span, 0) == (source.span, source.offset):
            self._upcoming = None
            return Input(source, old.reader)
        playing = self._voice.input.reader if self._voice else None
        return Input(source, ReadAhead(source.span, source.offset, after=playing))

    def _follow(self) -> Input | None:
        if self._voice and self._voice.input.reader.error:
            return None  # the window must hear of it
        following, self._upcoming = self._upcoming, None
        return following

    def _crossfade_if_due(self) -> None:
        voice, upcoming = self._voice, self._upcoming
        if not (voice and upcoming and upcoming.source.crossfade and upcoming.reader.rate):
            return
        reader = voice.input.reader
        if not reader.finished or reader.error or voice.ended:
            return
        left = reader.audible_seconds_left + len(voice.pending) / self.rate
        # Neither track gives more than half of itself to the overlap.
        if left <= min(
            upcoming.source.crossfade, reader.position, upcoming.reader.audible_seconds_left / 2
        ):
            frames = self._frames(max(left, DECLICK_SECONDS))
            voice.fade.move_to(0.0, frames)
            self._fading_out.append(voice)
            self._voice, self._upcoming = Voice(upcoming, frames), None

    def _drop_fading(self) -> None:
        while self._fading_out:
            self._fading_out.pop().input.reader.close()


def _padded(samples: Floats, frames: int) -> Floats:
    missing = frames - len(samples)
    return np.concatenate([samples, silence(missing)]) if missing else samples

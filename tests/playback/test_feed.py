"""Two streams' samples, added up as a sound server would."""

import numpy as np
import pytest

from musrec_desktop.playback import feed
from musrec_desktop.playback.equaliser import Equaliser
from musrec_desktop.playback.feed import Feed
from musrec_desktop.playback.messages import Request, Source, Span
from musrec_desktop.playback.mixer import Mixer
from tests.audio_files import RATE
from tests.playback.signals import write_exactly

BUFFER_SECONDS = 0.08
BUFFER, PERIOD = round(BUFFER_SECONDS * RATE), RATE // 50


def change_track(folder, old_level, new_level, **request):
    """What each stream plays from the moment of the change, when the old one's buffer is full."""
    mixer = Mixer(RATE)

    def start(serial, level):
        path = write_exactly(folder / f"{serial}.flac", np.full((RATE, 2), level))
        source = Source(Span(path), offset=0.1, serial=serial)
        mixer.update(Request(source, playing=True, **request))
        mixer.wait_until_ready(60)
        return Feed(mixer, BUFFER_SECONDS)

    old = start(1, old_level)
    buffered = old.render(BUFFER + PERIOD)[PERIOD:]
    tail = old.finish()
    mixer.fall_silent()
    new = start(2, new_level)
    new.begin_over(tail)
    played = [[one.render(PERIOD) for _ in range(7)] for one in (old, new)]
    return np.concatenate([buffered, *played[0]])[: 7 * PERIOD], np.concatenate(played[1])


@pytest.fixture(autouse=True)
def _stopped_clock(monkeypatch):
    monkeypatch.setattr(feed, "monotonic", lambda: 100.0)


@pytest.mark.parametrize("equaliser", [(), Equaliser(True, (6,) * 5 + (0,) * 5).output_curve()])
def test_the_new_track_begins_at_once_and_the_old_one_fades_behind_it(tmp_path, equaliser):
    old, new = change_track(tmp_path, 0.5, 0.25, equaliser=equaliser)
    assert old[BUFFER - 1, 0] > 0.2 and not old[BUFFER + PERIOD :].any()
    assert new[PERIOD:].min() > 0.1
    assert np.abs(np.diff(old + new, axis=0)).max() < 0.003


def test_tracks_that_would_clip_together_take_turns(tmp_path):
    old, new = change_track(tmp_path, 0.75, 0.5)
    assert (old + new).max() == 0.75 and new[-1, 0] == 0.5
    assert np.abs(np.diff(old + new, axis=0)).max() < 0.003

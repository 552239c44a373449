"""The engine's process, playing into a private PulseAudio whose devices come and go."""

import re
import sys
import time
from types import SimpleNamespace

import numpy as np
import psutil
import pytest

from musrec_desktop.playback.engine_process import EngineProcess
from musrec_desktop.playback.messages import Devices, Interruption, Position, Request, Source, Span
from tests.playback.signals import music, write_exactly
from tests.sound_server import wait_until


class Engine:
    def __init__(self):
        self.reports = []
        self.process = EngineProcess(self.reports.append)

    def last(self, kind):
        return next((one for one in reversed(self.reports) if isinstance(one, kind)), None)


@pytest.fixture
def engine(sound_server):
    engine = Engine()
    yield engine
    engine.process.close()


@pytest.fixture
def song(tmp_path):
    return Source(Span(write_exactly(tmp_path / "song.wav", np.tile(music(1), (100, 1)))))


def assert_plays_on(server, sink):
    with server.record(sink) as recording:
        wait_until(lambda: recording.blocks[-1][1].any())


def test_the_sound_follows_the_choice_of_device_and_stops_when_that_goes(
    engine, sound_server, song
):
    unplug = sound_server.plug_in("DAC")
    engine.process.send(Request(song, playing=True, device="DAC"))
    assert_plays_on(sound_server, "DAC")
    assert wait_until(lambda: engine.last(Devices)) == Devices(("Speakers", "DAC"))
    engine.process.send(Request(song, playing=True))
    assert_plays_on(sound_server, "Speakers")
    sound_server.pactl("set-default-sink", "DAC")
    assert_plays_on(sound_server, "DAC")
    moved_at = engine.last(Position).seconds
    wait_until(lambda: engine.last(Position).seconds > moved_at + 0.3)
    assert not engine.last(Interruption)
    unplug()
    assert wait_until(lambda: engine.last(Interruption)) == Interruption.UNPLUGGED
    assert not sound_server.pactl("list", "short", "sink-inputs")
    engine.process.send(Request(song, playing=True, device="DAC"))
    assert_plays_on(sound_server, "Speakers")


def test_headphones_that_take_the_place_of_speakers_do_not_pause(engine, sound_server, song):
    engine.process.send(Request(song, playing=True))
    assert_plays_on(sound_server, "Speakers")
    sound_server.plug_in("Headphones")
    sound_server.pactl("unload-module", "0")
    wait_until(lambda: engine.last(Devices) == Devices(("Headphones",)))
    assert_plays_on(sound_server, "Headphones")
    assert not engine.last(Interruption)


@pytest.mark.skipif(sys.platform != "linux", reason="needs libpulse")
def test_only_headphones_that_leave_their_jack_count():
    """Null sinks have no ports, so these are written out as a laptop's card reports them."""
    from musrec_desktop.playback.jacks import lost_headphones

    def sinks(active, **available):
        ports = {
            name: SimpleNamespace(name=f"analog-output-{name}", available=state)
            for name, state in available.items()
        }
        sink = {"port_list": list(ports.values()), "port_active": ports[active]}
        return [SimpleNamespace(name="alsa_output.pci", description="Built-in Audio", **sink)]

    plugged = sinks("headphones", headphones="yes", speaker="no")
    leaving = sinks("headphones", headphones="no", speaker="unknown")
    unplugged = sinks("speaker", headphones="no", speaker="unknown")
    for before, after in [(plugged, unplugged), (plugged, leaving)]:
        assert list(lost_headphones(before, after)) == ["Built-in Audio"]
    for before, after in [(unplugged, plugged), (plugged, plugged), (leaving, unplugged)]:
        assert not list(lost_headphones(before, after))


def test_the_buffer_grows_when_the_machine_cannot_keep_it_filled(engine, sound_server, song):
    def buffered_ms():
        found = re.search(r"Buffer Latency: (\d+)", sound_server.pactl("list", "sink-inputs"))
        return int(found[1]) / 1000 if found else 0

    def hold_up():
        process.suspend()
        time.sleep(0.1)
        process.resume()
        time.sleep(0.05)
        return buffered_ms() > 150

    engine.process.send(Request(song, playing=True))
    assert_plays_on(sound_server, "Speakers")
    process = psutil.Process(engine.process.process.pid)
    wait_until(hold_up)
    assert_plays_on(sound_server, "Speakers")
    streams = sound_server.pactl("list", "short", "sink-inputs")
    engine.process.send(Request(song._replace(offset=50, serial=1), playing=True))
    wait_until(lambda: sound_server.pactl("list", "short", "sink-inputs") not in ("", streams))
    assert not engine.last(Interruption)


def test_a_seek_takes_a_new_stream_and_the_old_one_closes(engine, sound_server, song):
    def streams():
        lines = sound_server.pactl("list", "short", "sink-inputs").splitlines()
        return [line.split()[0] for line in lines]

    engine.process.send(Request(song, playing=True))
    assert_plays_on(sound_server, "Speakers")
    before = streams()
    engine.process.send(Request(song._replace(offset=50, serial=1), playing=True))
    wait_until(lambda: len(now := streams()) == 1 and now != before)
    assert_plays_on(sound_server, "Speakers")
    assert not engine.last(Interruption)

"""Noticing that headphones have left their jack, which on Linux changes a port and no device."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from typing import Any, NoReturn

import pulsectl

from musrec_desktop.playback.device import HEADPHONES


def watch_jacks(unplugged: Callable[[str], object]) -> None:
    """Call `unplugged` with a device's name when its headphones leave, until the server ends."""
    events = []

    def note(event: object) -> NoReturn:
        events.append(event)
        raise pulsectl.PulseLoopStop

    with (
        suppress(pulsectl.PulseError, pulsectl.PulseDisconnected),
        closing(pulsectl.Pulse("musrec", connect=False)) as server,
    ):
        server.connect(autospawn=False)
        server.event_callback_set(note)
        server.event_mask_set("card", "sink")
        sinks = server.sink_list()
        while True:
            if not events:  # some may have come while the sinks were listed
                server.event_listen()
            events.clear()
            before, sinks = sinks, server.sink_list()
            for name in lost_headphones(before, sinks):
                unplugged(name)


def lost_headphones(before: Sequence[Any], after: Sequence[Any]) -> Iterator[str]:
    """The sinks whose active port was for headphones, and has since become unavailable."""
    in_use = {
        (sink.name, port.name)
        for sink in before
        if (port := sink.port_active) and HEADPHONES.search(port.name) and port.available != "no"
    }
    for sink in after:
        if any((sink.name, one.name) in in_use and one.available == "no" for one in sink.port_list):
            yield sink.description

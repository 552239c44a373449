"""FFmpeg's audio filters, and undoing the treble boost ("pre-emphasis") of some early CDs."""

from collections.abc import Iterable, Iterator
from typing import cast

import av
from av.filter import Graph

# A shelf that follows the Red Book's 50/15 µs curve to 0.1 dB. FFmpeg's `aemphasis` strays 4 dB.
_SHELF = "gain=-9.477:frequency=5283:width_type=s:width=0.4845"


def filter_graph(frame: av.AudioFrame, *filters: tuple[str, str]) -> Graph:
    """A chain of filters, each a name and its arguments, for frames like this one."""
    graph = Graph()
    source = graph.add_abuffer(
        None, frame.rate, frame.format, frame.layout, time_base=frame.time_base
    )
    nodes = [graph.add(*one) for one in filters]
    graph.link_nodes(source, *nodes, graph.add("abuffersink")).configure()
    return graph


def de_emphasised(frames: Iterable[av.AudioFrame]) -> Iterator[av.AudioFrame]:
    """The frames as a CD player would play them, with the same lengths and times."""
    graph = None
    for frame in frames:
        graph = graph or filter_graph(frame, ("aformat", "fltp"), ("highshelf", _SHELF))
        graph.push(frame)
        yield cast(av.AudioFrame, graph.pull())

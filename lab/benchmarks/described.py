"""Described mixes in the real window, as JSON. lab.benchmarks.scale runs it in a fresh process."""

import csv
import json
import os
import sys
from pathlib import Path

import numpy as np

from lab.benchmarks.measuring import start_workers_as_musrec_does
from lab.benchmarks.window import Bench, milliseconds, wait
from musrec_desktop.library.search.catalogue import Catalogue
from musrec_desktop.mixes.recommender import RecommendOptions
from musrec_desktop.tags.guide import find_artist
from musrec_desktop.ui.launch import start_application

_LISTENERS_REQUESTS = Path(__file__).parents[1] / "evaluation/batches/batch-3.tsv"
# The listeners' requests seldom name what this library has, so these are filled in from it.
_NAMING = [
    "like {one}",
    "{misspelt} but happier",
    "{one} meets {two}",
    "{one}, {two} and {three}, that kind of thing",
    "calmer than {one} but faster than {two}",
    "rock without {one}",
    "like {song} by {one}",
    "angry 90s guitars like this song",
]
_LONG = [
    "quiet Sunday morning, no vocals, 2 hours",
    "jazz, blues or soul for a dinner party, rising, 3 hours",
    "start slow, then metal, and end calm, 2 hours",
    "8 hours of background music for work",
    "200 songs for a wedding",
]
_LONGEST = ["24 hours of rock", "1000 songs for a party"]


def listeners_requests() -> list[str]:
    with _LISTENERS_REQUESTS.open(encoding="utf-8") as file:
        return [row["request"] for row in csv.DictReader(file, delimiter="\t")]


def naming_requests(catalogue: Catalogue) -> list[str]:
    """Requests that name artists whom both the library and the guide have."""
    tracks = catalogue.at(np.random.default_rng(0).permutation(len(catalogue)))
    known = (track for track in tracks if len(track.artist) > 8 and find_artist(track.artist))
    first, second, third = next(known), next(known), next(known)
    names = {"one": first.artist, "two": second.artist, "three": third.artist, "song": first.title}
    names["misspelt"] = first.artist[:-3] + first.artist[-2:]
    return [request.format(**names) for request in _NAMING]


def main() -> None:
    start_workers_as_musrec_does()
    start_application()
    bench = Bench(Path(sys.argv[1]))
    store, options = bench.context.store, RecommendOptions(length=0)

    def mixes(*requests: str) -> str:
        return milliseconds([bench.go("describe", words, (1,), options) for words in requests])

    def refilled() -> float:
        return bench.painted(lambda: bench.table.removed.emit([0]))

    wait(lambda: store.snapshot.model)
    wait(at_most=3)  # while the first request is typed
    naming = naming_requests(store.snapshot.catalogue)
    found = {"Window: a described mix, the first after opening": mixes(naming[2])}
    bench.settle()
    found |= {
        "Window: a described mix, 100 listeners' requests": mixes(*listeners_requests()),
        "Window: a described mix, with names": mixes(*naming),
        "Window: a described mix, refilled after Del": milliseconds([refilled() for _ in range(3)]),
        "Window: a described mix, of 2 to 13 hours": mixes(*_LONG),
        "Window: a described mix, of 24 hours or 1,000 tracks": mixes(*_LONGEST),
    }
    bench.window.close()
    print(json.dumps(found), flush=True)
    os._exit(0)


if __name__ == "__main__":
    main()

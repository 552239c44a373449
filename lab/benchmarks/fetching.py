"""How soon ListenBrainz's tags for artists arrive: python -m lab.benchmarks.fetching"""

import tempfile
import time
from pathlib import Path

import click
import numpy as np

from lab.report import table
from lab.stand_in import stand_in
from musrec_desktop.library.database import Library
from musrec_desktop.library.roots import add_root, all_roots
from musrec_desktop.library.scan.inventory import add_file
from musrec_desktop.library.scan.walk import FoundFile
from musrec_desktop.metadata.record import Contents, Metadata
from musrec_desktop.online import accounts
from musrec_desktop.online.fetching import Fetch
from musrec_desktop.online.services import SERVICES
from musrec_desktop.tags.sources import LISTENBRAINZ
from tests.stand_in import StandIn

_TRACKS_AN_ARTIST = 12
_KNOWN_ARTISTS, _KNOWN_TRACKS = 0.8, 0.6


def _fill(library: Library, server: StandIn, artists: int) -> None:
    rng = np.random.default_rng(0)
    add_root(library, library.path.parent)
    root = all_roots(library)[0]
    with library.writing():
        for artist in (f"Artist {number}" for number in range(artists)):
            is_known = rng.random() < _KNOWN_ARTISTS
            for title in (f"Song {number}" for number in range(_TRACKS_AN_ARTIST)):
                file = FoundFile(root, f"{artist} {title}.mp3".encode(), 0, 0)
                add_file(library, file, Contents(Metadata(title, artist, "Record")))
                if is_known and rng.random() < _KNOWN_TRACKS:
                    server.listenbrainz.add(artist, title, album="Record")
                    server.listenbrainz.artist_tags[artist] = {"rock": 3}


@click.command()
@click.option("--artists", default=3000, show_default=True)
def benchmark(artists: int) -> None:
    """At the real pace. The stand-in is one host, so the service's two share one rate limit."""
    with stand_in() as server, tempfile.TemporaryDirectory() as folder:
        library = Library.open(Path(folder, "library.db"))
        _fill(library, server, artists)
        accounts.set_fetching_services(library, accounts.full_consent([LISTENBRAINZ]))
        started = time.monotonic()
        next(step for step in Fetch(library, SERVICES[LISTENBRAINZ]) if step.done >= artists)
        seconds = round(time.monotonic() - started)
        tagged = library.value("SELECT count(*) FROM tag_sets WHERE subject LIKE 'artist%'")
        row = [artists, len(server.listenbrainz.artist_tags), tagged, len(server.requests), seconds]
    print(table(["Artists", "Known to it", "Tagged", "Requests", "Seconds"], [row]))


if __name__ == "__main__":
    benchmark()

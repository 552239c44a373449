"""A library without files, whose measures, years and history cover the whole range."""

import time

import numpy as np

from musrec_desktop.library.database import Library
from musrec_desktop.library.search.intervals import DAY
from musrec_desktop.recommend.refit import refit
from tests.factories import add_track

GENRES = ["Jazz", "Hard Rock", "Folk", "Techno"]
ARTISTS = ["The Who", "Beach House", "Nature", "Earth, Wind & Fire", "Low"]


def make_varied_library(path):
    """160 tracks by 40 artists."""
    library = Library.open(path)
    rng, artists = np.random.default_rng(0), [*ARTISTS, *(f"Band {n}" for n in range(35))]
    with library.writing() as db:
        for n in range(160):
            track = add_track(
                library,
                f"Karma Police {n}" if n == 7 else f"Song {n}",
                artists[n % 40],
                path=f"{n}.mp3",
                genre_lines=GENRES[n % 4],
                year=1960 + n % 61,
                duration=rng.uniform(120, 400),
                bpm=float(rng.integers(60, 190)),
            )
            measures = rng.integers(0, 101, 3).tolist()
            added, played = time.time() - 5 * n * DAY, (time.time() - 4 * n * DAY) * (n % 3 > 0)
            db.execute(
                "UPDATE tracks SET energy = ?, valence = ?, vocals = ?, added_at = ?, "
                "last_played = ?, plays = ? WHERE id = ?",
                [*measures, int(added), int(played), n % 3, track.id],
            )
    refit(library, "best")
    return library

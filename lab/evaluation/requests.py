"""How many of requests.txt get a mix that has what it must, and nothing that it must not.

    python -m lab.evaluation.requests DATA/train

The clips are real, and so are their artists, genres and analysis. They have no years, history or
full lengths, so those are made up.
"""

import re
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import click
import mutagen
import numpy as np

from lab.corpus import read_clips
from lab.options import data_folder, work_folder
from musrec_desktop.core.answers import recommender_for
from musrec_desktop.errors import UserError
from musrec_desktop.library.database import Library
from musrec_desktop.library.search.intervals import DAY
from musrec_desktop.mixes.describe.mixing import described_mix
from musrec_desktop.mixes.describe.parser import parse_description
from musrec_desktop.mixes.recommender import Recommender, RecommendOptions
from musrec_desktop.recommend.method_names import DEFAULT_METHOD
from musrec_desktop.recommend.refit import refit

_LEAST_MATCHING, _MOST_FORBIDDEN, _FEWEST_TRACKS = 0.8, 0.05, 3
_LENGTH_TOLERANCE, _LEAST_TREND, _MOST_STEADY_SPREAD = 0.03, 0.7, 12
_THIS_SONG = 'artist:"nine inch nails"'


class Request(NamedTuple):
    words: str
    must: str
    must_not: str
    whole: list[str]  # minutes, and an energy shape


def read_requests() -> list[Request]:
    lines = Path(__file__).with_suffix(".txt").read_text().splitlines()
    rows = (line.split("|") for line in lines if line and not line.startswith("#"))
    return [Request(*map(str.strip, queries), whole.split()) for *queries, whole in rows]


def faults(recommender: Recommender, request: Request, seed: int) -> list[str]:
    """A request is understood if there is none."""
    search = recommender.search
    this = search.catalogue.ids[search(_THIS_SONG)][:1].tolist()
    try:
        description = parse_description(recommender, request.words, this)
        mix = described_mix(recommender, description, RecommendOptions(length=0, seed=seed))
    except UserError as error:
        return [str(error)]
    tracks = search.catalogue.select(mix.ids.tolist())
    if len(tracks) < _FEWEST_TRACKS:
        return [f"{len(tracks)} tracks for {description}"]
    rows = search.catalogue.rows_of(track.id for track in tracks)
    found = [f"unknown: {word}" for word in description.unknown]
    if (share := search(request.must)[rows].mean()) < _LEAST_MATCHING:
        found.append(f"{share:.0%} match {request.must}")
    if request.must_not and (share := search(request.must_not)[rows].mean()) > _MOST_FORBIDDEN:
        found.append(f"{share:.0%} match the forbidden {request.must_not}")
    minutes = sum(track.duration for track in tracks) / 60
    energies = [track.energy or 0 for track in tracks]
    trend = np.corrcoef(energies, range(len(tracks)))[0, 1]
    shapes = {
        "rising": trend > _LEAST_TREND,
        "falling": trend < -_LEAST_TREND,
        "steady": np.std(energies) < _MOST_STEADY_SPREAD,
    }
    for wanted in request.whole:
        is_met = (
            shapes[wanted]
            if wanted in shapes
            else abs(minutes / int(wanted) - 1) <= _LENGTH_TOLERANCE
        )
        found += [] if is_met else [f"not {wanted}"]
    return found and [str(description), *found]


def scanned_library(clips: Path, work: Path) -> Path:
    """Of copies of the clips, tagged with their artists and genres."""
    music = work / "music"
    music.mkdir(parents=True, exist_ok=True)
    for clip in read_clips(clips):
        if not (copy := music / clip.path.name).exists():
            file = mutagen.File(shutil.copyfile(clip.path, copy))
            genres = [part for genre in clip.genres for part in re.split("(?<!Hip)-", genre)]
            file.update(title=f"Clip {copy.stem}", artist=clip.artist, genre=genres)
            file.save()
    command = ["-m", "musrec_desktop", "--library", work / "library.db", "scan", music]
    subprocess.run([sys.executable, *command], check=True)
    return work / "library.db"


def with_made_up_history(scanned: Path) -> Library:
    copy = scanned.with_name("with-history") / scanned.name
    shutil.rmtree(copy.parent, ignore_errors=True)
    copy.parent.mkdir()
    Library.open(scanned).back_up(copy)
    library, rng, now = Library.open(copy), np.random.default_rng(0), time.time()
    with library.writing() as db:
        for (track_id,) in db.execute("SELECT id FROM tracks").fetchall():
            plays = int(rng.geometric(0.25)) * (rng.random() < 0.5)
            added = now - rng.uniform(0, 1500 * DAY)
            played = rng.uniform(added, now)
            made_up = {
                "duration": rng.uniform(140, 340),
                "year": int(rng.integers(1955, 2025)),
                "added_at": int(added),
                "last_played": int(played) if plays else 0,
                "plays": plays,
                "own_opinion": rng.random() < 0.03,
                "own_rating": int(rng.integers(1, 6)) / 5 if rng.random() < 0.2 else None,
            }
            columns = ", ".join(f"{name} = ?" for name in made_up)
            db.execute(f"UPDATE tracks SET {columns} WHERE id = ?", [*made_up.values(), track_id])
    refit(library, DEFAULT_METHOD)
    return library


@click.command(help=__doc__)
@data_folder
@work_folder
@click.option("--seed", default=0, help="Of the mixes' chance.")
def main(data: Path, work: Path, seed: int) -> None:
    recommender = recommender_for(with_made_up_history(scanned_library(data, work / "requests")))
    requests = read_requests()
    failed = {one.words: found for one in requests if (found := faults(recommender, one, seed))}
    for words, found in failed.items():
        print(words, *found, sep="\n    ")
    print(f"{len(requests) - len(failed)} of {len(requests)} understood")


if __name__ == "__main__":
    main()

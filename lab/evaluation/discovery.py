"""For you, radio, journeys and the mix rules: python -m lab.evaluation.discovery DATA"""

from pathlib import Path

import click
import numpy as np

from lab.corpus import read_clips
from lab.evaluation.collection import DEPTH, Collection, similarity_of
from lab.hetrec import Hetrec
from lab.options import data_folder, work_folder
from lab.report import table
from musrec_desktop.recommend import taste
from musrec_desktop.recommend.fit import Fit
from musrec_desktop.recommend.journey import journey
from musrec_desktop.recommend.linear import unit
from musrec_desktop.recommend.mixing import Mix
from musrec_desktop.recommend.radio import Reactions, next_tracks
from musrec_desktop.recommend.ranking import Steering, more_like

_LEAST_ARTISTS, _HIDDEN_SHARE = 5, 0.4
_NONE = np.empty(0, np.int64)


@click.command()
@data_folder
@work_folder
@click.option(
    "--clips",
    type=click.Choice(["check", "train"]),
    default="check",
    help="Choose settings on train only.",
)
def evaluate(data: Path, work: Path, clips: str) -> None:
    hetrec = Hetrec(data / "hetrec")
    linked = [
        clip
        for clip in read_clips(data / clips)
        if hetrec.listeners.get(clip.hetrec_id, 0) >= (1 if clips == "check" else 3)
    ]
    collection = Collection(linked, hetrec, work)
    large = Collection(list(dict.fromkeys([*linked, *read_clips(data / "train")])), hetrec, work)
    for text in (
        for_you(collection),
        radio(large, len(linked)),
        journeys(large),
        mix_rules(collection),
    ):
        print(text)


def _mix(fit: Fit, seeds: list[int]) -> Mix:
    mix = Mix(fit, np.array(seeds))
    mix.rule_out(np.array(seeds))
    return mix


def for_you(collection: Collection) -> str:
    """From sound alone. Each listener's hidden artists are to be found among those not played."""
    hetrec, artist_of, rng = collection.hetrec, collection.artist_of, np.random.default_rng(0)
    fit = collection.fit("best", False)
    plays = hetrec.plays[:, [hetrec.column[artist] for artist in collection.artists]].toarray()
    precisions: dict[str, list[float]] = {}
    for counts in plays[(plays > 0).sum(axis=1) >= _LEAST_ARTISTS]:
        own = rng.permutation(np.flatnonzero(counts))
        hidden, played = np.split(own, [round(_HIDDEN_SHARE * len(own))])
        heard = np.flatnonzero(np.isin(artist_of, played))
        r = counts[artist_of[heard]] / np.bincount(artist_of)[artist_of[heard]]
        directions = {
            "mean of the played tracks": fit.points[heard].mean(axis=0),
            "For you (WMF)": taste.listener_vector(fit.spread, len(fit.ids), fit.points[heard], r),
        }
        scores = {"random": rng.random(len(collection.artists))[artist_of]}
        scores |= {
            name: fit.cosines(unit(direction)[None])[0] for name, direction in directions.items()
        }
        scores["popularity, which needs other listeners"] = (
            (plays > 0).sum(axis=0) - (counts > 0)
        )[artist_of]
        for name, values in scores.items():
            ranked = [
                a for a in dict.fromkeys(artist_of[np.argsort(-values)].tolist()) if a not in played
            ]
            precisions.setdefault(name, []).append(np.isin(ranked[:DEPTH], hidden).mean())
    rows = [
        [name, float(np.mean(found)), f"{np.mean(found) / np.mean(precisions['random']):.2f}"]
        for name, found in precisions.items()
    ]
    return table(
        [f"{len(precisions['random'])} listeners", "Precision at 10", "Times random"], rows
    )


def radio(collection: Collection, seed_count: int) -> str:
    """From sound alone. Shared listeners are known only for clips of HetRec's artists."""
    fit, rng, artist_of = (
        collection.fit("best", False),
        np.random.default_rng(0),
        collection.artist_of,
    )
    seeds, lists = rng.permutation(seed_count)[:300], []
    for seed in seeds.tolist():
        mix = Mix(fit, np.array([seed]), other_artists=True)
        picks = next_tracks(
            fit, np.array([seed]), Reactions(_NONE, _NONE), mix, Steering(), rng, 50
        )
        lists.append([pick.row for pick in picks])
    tags = unit(np.sqrt(collection.artist_tags))
    tags[~tags.any(axis=1)] = np.nan
    truths = {
        "the model's cosine": unit(fit.points[seeds]) @ unit(fit.points[:]).T,
        "shared Last.fm tags": (tags[artist_of[seeds]] @ tags.T)[:, artist_of],
        "shared listeners": collection.overlap[artist_of[seeds]][:, artist_of],
    }
    rows = []
    for name, truth in truths.items():
        related = np.take_along_axis(truth, np.array(lists), 1)
        chance = np.nanmean(truth[artist_of[seeds, None] != artist_of])
        first, last = np.nanmean(related[:, :10]), np.nanmean(related[:, 40:])
        rows.append(
            [
                name,
                float(chance),
                float(first),
                float(last),
                f"{(last - chance) / (first - chance):.0%}",
            ]
        )
    return table(
        [
            f"Radio in {len(artist_of):,} clips",
            "Chance",
            "Tracks 1 to 10",
            "Tracks 41 to 50",
            "Kept, above chance",
        ],
        rows,
    )


def journeys(collection: Collection) -> str:
    """From sound alone. Distances are between unit vectors; distant ends have a negative cosine."""
    fit, rng, rows = collection.fit("best", False), np.random.default_rng(0), []
    points = unit(fit.points[:])
    pairs = [
        (a, b)
        for a, b in rng.integers(len(points), size=(400, 2)).tolist()
        if points[a] @ points[b] < 0
    ][:100]
    for length in (12, 20):
        paths = [points[journey(fit, a, b, length, _mix(fit, [a, b]))] for a, b in pairs]
        ratios = np.array(
            [
                np.linalg.norm(np.diff(p, axis=0), axis=1).max() / np.linalg.norm(p[0] - p[-1])
                for p in paths
            ]
        )
        rows.append(
            [length, float(np.median(ratios)), float(ratios.max()), f"{(ratios <= 0.5).mean():.0%}"]
        )
    return table(
        [
            "Tracks in the journey",
            "Largest step over the whole way, median",
            "Worst",
            "At most half",
        ],
        rows,
    )


def mix_rules(collection: Collection) -> str:
    rows = []
    for name, tagged in {
        "none": False,
        "half": collection.tagged_at_random(0.5, 0),
        "all": True,
    }.items():
        fit = collection.fit("best", tagged)
        mixed = [
            [pick.row for pick in more_like(fit, np.array([row]), 60, _mix(fit, [row]))]
            for row in range(len(fit.ids))
        ]
        plain = collection.ndcg(collection.recommended(similarity_of(fit)))
        rows.append(
            [name, f"{plain:.4f}", f"{collection.ndcg(collection.other_artists(mixed)):.4f}"]
        )
    return table(["Artists tagged", "nDCG without the mix rules", "With them"], rows)


if __name__ == "__main__":
    evaluate()

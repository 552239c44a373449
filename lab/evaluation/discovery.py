"""For you, radio, journeys and the mix rules: python -m lab.evaluation.discovery DATA"""

from collections import defaultdict
from pathlib import Path

import click
import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order

from lab.corpus import read_clips
from lab.evaluation.collection import DEPTH, Collection, similarity_of
from lab.hetrec import Hetrec
from lab.options import clip_set, data_folder, work_folder
from lab.report import table
from musrec_desktop.arrays import id_array
from musrec_desktop.mixes import taste
from musrec_desktop.mixes.diversity import DiversityFilter
from musrec_desktop.mixes.journey import journey
from musrec_desktop.mixes.radio import Reactions, next_tracks
from musrec_desktop.mixes.similar import more_like
from musrec_desktop.mixes.steering import Steering
from musrec_desktop.recommend.linear_algebra import unit
from musrec_desktop.recommend.model import Model

_LEAST_ARTISTS, _HIDDEN_SHARE = 5, 0.4
_EVENINGS = 10
_MEAN = "mean of the played tracks"


@click.command()
@data_folder
@work_folder
@clip_set
def evaluate(data: Path, work: Path, clips: str) -> None:
    hetrec = Hetrec(data / "hetrec")
    linked = hetrec.clips_with_listeners(data / clips)
    collection = Collection(linked, hetrec, work)
    large = Collection(list(dict.fromkeys([*linked, *read_clips(data / "train")])), hetrec, work)
    for text in (
        for_you(collection, named=False),
        for_you(collection, named=True),
        radio(large, len(linked)),
        journeys(large),
        mix_rules(collection),
    ):
        print(text)


def _mix(model: Model, seeds: list[int]) -> DiversityFilter:
    diversity = DiversityFilter(model, np.array(seeds))
    diversity.rule_out(np.array(seeds))
    return diversity


def for_you(collection: Collection, *, named: bool) -> str:
    """Without tags. Each listener's hidden artists are to be found among those not played."""
    hetrec, artist_of, rng = collection.hetrec, collection.artist_of, np.random.default_rng(0)
    model = collection.model("best", collection.features(collection.tags(False), named))
    plays = hetrec.plays[:, [hetrec.column[artist] for artist in collection.artists]].toarray()
    fans = (plays > 0).sum(axis=0)
    precisions: dict[str, list[float]] = defaultdict(list)
    for counts in plays[(plays > 0).sum(axis=1) >= _LEAST_ARTISTS]:
        own = rng.permutation(np.flatnonzero(counts))
        hidden, played = np.split(own, [round(_HIDDEN_SHARE * len(own))])
        r = (counts / np.bincount(artist_of))[artist_of] * np.isin(artist_of, played)
        heard = np.flatnonzero(r)
        kinds = taste.tastes(model, r)
        scores = taste.rankings(model, [np.concatenate(kinds), *kinds], r)
        blends = taste.blended(scores[0], scores[1:])[taste.turns(kinds, r)]
        unheard = ~np.isin(artist_of, played)
        rankings = {
            "random": np.argsort(rng.random(len(counts))[artist_of]),
            _MEAN: np.argsort(-model.cosines(unit(model.points[heard].mean(axis=0))[None])[0]),
            "For you: All your tastes": _in_turn(blends, artist_of, unheard),
            "For you: the mixes for each taste, in turn": _in_turn(scores[1:4], artist_of, unheard),
            "popularity, which needs other listeners": np.argsort(((counts > 0) - fans)[artist_of]),
        }
        for name, rows in rankings.items():
            artists = dict.fromkeys(artist_of[rows].tolist())
            ranked = [artist for artist in artists if artist not in played]
            precisions[name].append(np.isin(ranked[:DEPTH], hidden).mean())
    rows = []
    for name, found in precisions.items():
        lead = np.subtract(found, precisions[_MEAN])
        ratio = np.mean(found) / np.mean(precisions["random"])
        error = lead.std() / np.sqrt(len(lead))
        rows.append(
            [name, float(np.mean(found)), f"{ratio:.2f}", f"{lead.mean():+.3f} ± {error:.3f}"]
        )
    listeners = f"{len(precisions[_MEAN])} listeners, {'real names' if named else 'sound alone'}"
    return table([listeners, "Precision at 10", "Times random", "Over the mean"], rows)


def _in_turn(rankings: np.ndarray, artist_of: np.ndarray, allowed: np.ndarray) -> list[int]:
    """The best row of each ranking in turn, one an artist."""
    rows, allowed = [], allowed.copy()
    for turn in range(DEPTH):
        rows.append(np.where(allowed, rankings[turn % len(rankings)], -np.inf).argmax())
        allowed &= artist_of != artist_of[rows[-1]]
    return rows


def radio(collection: Collection, seed_count: int) -> str:
    """From sound alone. Shared listeners are known only for clips of HetRec's artists."""
    model, artist_of = collection.fit("best", False), collection.artist_of
    rng = np.random.default_rng(0)
    seeds = np.tile(rng.permutation(seed_count)[:300], _EVENINGS)
    lists = np.array([_evening(model, seed, rng) for seed in seeds.tolist()])
    tags, points = unit(np.sqrt(collection.artist_tags)), unit(model.points[:])
    tags[~tags.any(axis=1)] = np.nan
    truths = {
        "the model's cosine": points[seeds] @ points.T,
        "shared Last.fm tags": (tags[artist_of[seeds]] @ tags.T)[:, artist_of],
        "shared listeners": collection.overlap[artist_of[seeds]][:, artist_of],
    }
    rows = []
    for name, truth in truths.items():
        related = np.take_along_axis(truth, lists, 1)
        chance = float(np.nanmean(truth[artist_of[seeds, None] != artist_of]))
        first, last = float(np.nanmean(related[:, :10])), float(np.nanmean(related[:, 40:]))
        rows.append([name, chance, first, last, f"{(last - chance) / (first - chance):.0%}"])
    title = f"Radio in {len(artist_of):,} clips"
    return table([title, "Chance", "Tracks 1 to 10", "Tracks 41 to 50", "Kept, above chance"], rows)


def _evening(model: Model, seed: int, rng: np.random.Generator) -> list[int]:
    """Fifty tracks by other artists, chosen one at a time as the window does."""
    seeds, calm = np.array([seed]), Reactions(id_array(), id_array())
    diversity = DiversityFilter(model, seeds, other_artists=True)
    return [
        next_tracks(model, seeds, calm, diversity, Steering(), rng, 1)[0].row for _ in range(50)
    ]


def journeys(collection: Collection) -> str:
    """From sound alone. Distances are between unit vectors."""
    model, rng, rows = collection.fit("best", False), np.random.default_rng(0), []
    points = unit(model.points[:])
    apart = np.sqrt(np.maximum(0, 2 - 2 * points @ points.T))
    drawn = rng.integers(len(points), size=(2000, 2))
    distances = apart[*drawn.T]
    for name, least in {"half": np.median(distances), "tenth": np.quantile(distances, 0.9)}.items():
        pairs = drawn[distances >= least][:100]
        paths = np.array([journey(model, *ends, 12, _mix(model, ends)) for ends in pairs.tolist()])
        ratios = apart[paths[:, :-1], paths[:, 1:]].max(axis=1) / apart[*pairs.T]
        possible = np.mean([_are_joined(apart <= apart[a, b] / 2, a, b) for a, b in pairs])
        median, worst, met = float(np.median(ratios)), float(ratios.max()), (ratios <= 0.5).mean()
        rows.append(
            [f"The farthest {name} of pairs", median, worst, f"{met:.0%}", f"{possible:.0%}"]
        )
    titles = ["Largest step over the whole way, median", "Worst", "At most half", "Possible"]
    return table(["Ends of a journey of 12", *titles], rows)


def _are_joined(steps: np.ndarray, start: int, end: int) -> bool:
    """Whether any path at all, of any length, gets there by these steps."""
    return end in breadth_first_order(csr_array(steps), start, return_predecessors=False)


def mix_rules(collection: Collection) -> str:
    rows = []
    for name, tagged in {
        "none": False,
        "half": collection.tagged_at_random(0.5, 0),
        "all": True,
    }.items():
        model = collection.fit("best", tagged)
        mixed = [
            [pick.row for pick in more_like(model, np.array([row]), 60, _mix(model, [row]))]
            for row in range(len(model.ids))
        ]
        plain = collection.ndcg(collection.recommended(similarity_of(model)))
        rows.append(
            [name, f"{plain:.4f}", f"{collection.ndcg(collection.other_artists(mixed)):.4f}"]
        )
    return table(["Artists tagged", "nDCG without the mix rules", "With them"], rows)


if __name__ == "__main__":
    evaluate()

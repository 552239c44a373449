"""What each parameter of `best` is worth: python -m lab.evaluation.ablations DATA [NAME=VALUE...]

It scores the training clips that have a HetRec artist, as the evaluation clips are scored. Their
factors and tags come from heads that never saw their artists. With no change given, it tries those
that recommend/parameters.py cites.
"""

import ast
from copy import copy
from dataclasses import replace
from pathlib import Path
from unittest import mock

import click
import numpy as np
from scipy.sparse import csr_array
from sklearn.metrics import average_precision_score

from lab.evaluation.collection import Collection, similarity_of
from lab.network.guide_labels import guide_artist
from lab.network.retrain import Retrained, Retraining
from lab.options import data_folder, work_folder
from lab.report import table
from musrec_desktop.recommend import parameters
from musrec_desktop.recommend.features import GENDERS
from musrec_desktop.recommend.linear_algebra import row_sizes, top, unit, unit_sparse
from musrec_desktop.recommend.links import CoListening, Links
from musrec_desktop.recommend.model import Model
from musrec_desktop.tags.choosing import varied
from musrec_desktop.tags.guide import GuideArtist
from musrec_desktop.tags.kinds import years_of

GENRES = [
    "rock", "pop", "metal", "punk", "electronic", "hiphop", "soul", "funk", "jazz", "blues",
    "country", "folk", "reggae", "disco", "classical", "ambient",
]  # fmt: skip
_SURE = 0.6
_LEAST_LISTENERS = 4
_LEAST_VOTES = 15
_LEAST_CLIPS = 4
_HALVES = 6
_MISTAGGED_SHARE = 0.15
_LISTED = 100
_ABLATIONS = """
GUIDE_WORTH_IN_TAGS=4 HEARD_TAG_SHARE=0 CONCEPT_WEIGHT=0 SOUND_WEIGHT=0
SOUND_FADE=0 YEAR_WEIGHT=0 FAIR_SHARE=0 LEAST_BELIEF=1 REGRESSION_PENALTY=1e6 LISTENERS_SAY=0
IMPLIED_GENRE_SHARE=0.0 SIMILAR_ARTISTS_GENRE_SHARE=0.0 SIMILAR_ARTISTS_TAG_WEIGHT=0
GUIDE_LINK_WEIGHT=0 GUIDE_POPULARITY_WEIGHT=0 UNLISTED_ODDS=1.0 SOUND_SAY_BY_KIND={}
POOLING_BY_KIND={} POOLED_SHARPENING=0 TAGS_KEPT=24 WEAKEST_TAG=0.05 FACTOR_LENGTH=0.01
POPULARITY_WEIGHT=0
"""


class Scorer:
    """nDCG is over the artists with listeners enough, and tags are judged for those with votes."""

    def __init__(self, training: Retraining, retrained: Retrained) -> None:
        hetrec, clips = training.hetrec, training.clips
        vectors = {
            name: np.stack([one.vectors[name] for one in training.analyses])
            for name in ("mfs", "sound")
        }

        def collection(chosen: np.ndarray) -> Collection:
            own = {name: rows[chosen] for name, rows in (vectors | retrained.held_out).items()}
            return Collection([clips[row] for row in np.flatnonzero(chosen)], hetrec, own)

        listeners = np.array([hetrec.listeners.get(clip.hetrec_id, 0) for clip in clips])
        self.played = collection(listeners >= _LEAST_LISTENERS)
        self.tagged = collection(training.votes >= _LEAST_VOTES)

    def figures(self) -> dict[str, float]:
        return self.rankings() | self.tags()

    def rankings(self) -> dict[str, float]:
        played = self.played
        halves = [played.tagged_at_random(0.5, seed) for seed in range(_HALVES // 2)]
        halves += [~half for half in halves]
        seeds_known = np.stack(halves)[:, played.artist_of]
        genres = played.tags(True).toarray() * np.isin(played.keys, GENRES)
        genre = csr_array(np.eye(len(played.keys), dtype="f4")[genres.argmax(axis=1)])

        def found(tags: csr_array, named: np.ndarray | bool, **changed: np.ndarray) -> np.ndarray:
            model = played.model("best", replace(played.features(tags, named), **changed))
            return played.recommended(similarity_of(model))

        def by_halves(name: str, lists: list[np.ndarray]) -> dict[str, float]:
            pairs = zip(halves, lists, seeds_known, strict=True)
            unknown = [~half[own[known]] for half, own, known in pairs]
            return {
                name: np.mean(list(map(played.ndcg, lists))),
                f"{name} cold": np.mean(list(map(played.ndcg, lists, ~seeds_known))),
                f"{name} found": np.concatenate(unknown).mean(),
            }

        none, mistagged = played.tags(False), played.artist_tags.copy()
        wrong = played.tagged_at_random(_MISTAGGED_SHARE, 0)
        mistagged[wrong] = np.roll(mistagged[wrong], 1, axis=0)
        years = np.array([_year(guide_artist(clip, played.hetrec)) for clip in played.clips])
        return {
            "none": played.ndcg(found(none, False)),
            "years": played.ndcg(found(none, False, years=years)),
            "genre": played.ndcg(found(genre, False)),
            **by_halves("half", [found(played.tags(half), False) for half in halves]),
            "all": played.ndcg(found(played.tags(True), False)),
            "mistagged": played.ndcg(found(csr_array(mistagged[played.artist_of]), False)),
            "lists": np.mean([self._with_lists(side) for side in (0, 1)]),
            "named": played.ndcg(found(none, True)),
            **by_halves("half named", [found(none, half) for half in halves]),
            **by_halves("half named, genre", [found(genre, half) for half in halves]),
            "named, genre": played.ndcg(found(genre, True)),
            "named, all": played.ndcg(found(played.tags(True), True)),
        }

    def _with_lists(self, side: int) -> float:
        """nDCG with all tags and with lists from half of the listeners, by the other half."""
        played, hetrec = copy(self.played), self.played.hetrec
        listing, likes = np.arange(hetrec.plays.shape[0]) % 2 == side, hetrec.likes(played.artists)
        audiences = unit_sparse(csr_array((hetrec.plays[listing] > 0).T, dtype=np.float32))
        columns = np.array([hetrec.column[artist] for artist in played.artists])
        cosines = (audiences[columns] @ audiences.T).toarray() * (row_sizes(audiences) > 1)
        cosines[np.arange(len(columns)), columns] = 0
        listed = top(cosines, _LISTED)
        weights = np.take_along_axis(cosines, listed, 1)
        weights = np.sqrt(weights / weights.max(axis=1, keepdims=True).clip(1e-9))
        codes = len(columns) + np.arange(len(hetrec.artists))
        codes[columns] = np.arange(len(columns))
        links = Links(weights.nonzero()[0], codes[listed[weights > 0]], weights[weights > 0])
        lists = CoListening(np.arange(len(played.clips)), links)
        model = played.model("best", played.features(played.tags(True)), lists)
        played.overlap = unit(likes[~listing].T) @ unit(likes[~listing].T).T
        return played.ndcg(played.recommended(similarity_of(model)))

    def tags(self) -> dict[str, float]:
        """From sound alone; named; and for the other half, where half are named or tagged."""
        tagged, none = self.tagged, self.tagged.tags(False)
        half = tagged.tagged_at_random(0.5, 0)
        in_half = half[tagged.artist_of, None]

        def shown(tags: csr_array, named: np.ndarray | bool) -> np.ndarray:
            return _shown(tagged.model("best", tagged.features(tags, named)))

        beside_named = np.where(in_half, shown(none, ~half), shown(none, half))
        beside_tagged = [shown(tagged.tags(own), False) for own in (~half, half)]
        strengths = {
            "none": shown(none, False),
            "named": shown(none, True),
            "beside named": beside_named,
            "beside tagged": np.where(in_half, *beside_tagged),
        }
        return {
            f"{name} {figure}": value
            for name, own in strengths.items()
            for figure, value in self._judged(own).items()
        }

    def _judged(self, strengths: np.ndarray) -> dict[str, float]:
        given, column = self.tagged.artist_tags[self.tagged.artist_of], self.tagged.keys.index
        genres, (female, male) = list(map(column, GENRES)), map(column, GENDERS)
        precisions, sure = [], []
        for weights, own in zip(given.T[genres], strengths.T[genres], strict=True):
            clear = (weights >= 0.5) | (weights == 0)
            if (weights >= 0.5).sum() >= _LEAST_CLIPS:
                precisions.append(average_precision_score(weights[clear] > 0, own[clear]))
            if (own >= _SURE).sum() >= _LEAST_CLIPS:
                sure.append(np.mean(weights[own >= _SURE] > 0))
        as_men = strengths[:, male] > np.maximum(strengths[:, female], 0.2)
        return {
            "p5": np.mean(np.take_along_axis(given, np.argsort(-strengths)[:, :5], 1) > 0),
            "AP": np.mean(precisions),
            "right": np.mean(sure),
            "sure": (strengths[:, genres] >= _SURE).any(axis=1).mean(),
            "as men": as_men[given[:, female] >= 0.5].mean(),
        }


def _year(artist: GuideArtist | None) -> int:
    """The clips have no years, so the middle of the artist's main decade stands in."""
    decades = (years_of(tag) for tag in (artist.tags if artist else ()))
    return next((years[len(years) // 2] for years in decades if years), 0)


def _shown(model: Model) -> np.ndarray:
    """Shape (tracks, vocabulary): the strengths that a list of each track's tags has."""
    strengths, column = np.zeros((len(model.ids), len(model.keys))), model.keys.index
    for row, own in enumerate(strengths):
        tags = varied(model.inferred_tags(row), 30)
        own[list(map(column, tags))] = list(tags.values())
    return strengths


@click.command()
@data_folder
@click.argument("changes", nargs=-1)
@work_folder
def evaluate(data: Path, changes: tuple[str, ...], work: Path) -> None:
    training = Retraining(data, work)
    scorer = Scorer(training, training.run())
    usual = scorer.figures()
    print(table(["Figure", "Value"], usual.items()))
    for change in changes or _ABLATIONS.split():
        name, value = change.split("=")
        with mock.patch.object(parameters, name, ast.literal_eval(value)):
            gains = {figure: own - usual[figure] for figure, own in scorer.figures().items()}
        print(
            change,
            *(f"{name} {gain:+.3f}" for name, gain in gains.items() if abs(gain) >= 0.002),
            sep="; ",
        )


if __name__ == "__main__":
    evaluate()

"""The thesis's evaluation on our data: python -m lab.evaluation.thesis DATA"""

import os
from pathlib import Path

import click
import numpy as np
from matplotlib.figure import Figure

from lab.corpus import read_clips
from lab.evaluation import rivals, truths
from lab.evaluation.collection import Collection, similarity_of
from lab.hetrec import Hetrec
from lab.options import data_folder, work_folder
from lab.report import table
from musrec_desktop.audio.decode import read_excerpts
from musrec_desktop.audio.spectra import mfs_frames, mfs_spectra
from musrec_desktop.recommend.method_names import METHODS
from musrec_desktop.recommend.models import thesis

DOCS = Path(__file__).parents[2] / "docs"
_DRAWS, _MOST_TAGS = 4, 30


@click.command()
@data_folder
@work_folder
def evaluate(data: Path, work: Path) -> None:
    """Writes docs/thesis-results.md and its plots."""
    collection = Collection(read_clips(data / "check"), Hetrec(data / "hetrec"), work)
    figure = Figure(figsize=(11, 4), layout="constrained")
    left, right = figure.subplots(1, 2)
    sections = {
        "Every artist tagged": quality(collection),
        "Cold start": cold_start(collection, left),
        "Pseudo-tags": pseudo_tags(collection, right),
        "Texture": texture(collection),
    }
    figure.savefig(DOCS / "images/thesis.png", dpi=90)
    heading = (
        "# The thesis's evaluation: results\n\nWritten by `python -m lab.evaluation.thesis "
        "DATA`. [The findings](thesis.md) explain them.\n"
    )
    body = "".join(f"\n## {title}\n\n{text}" for title, text in sections.items())
    (DOCS / "thesis-results.md").write_text(
        f"{heading}{body}\n![Discovery and pseudo-tag precision](images/thesis.png)\n", "utf-8"
    )


def mean_truth(collection: Collection, truth: np.ndarray, recommended: np.ndarray) -> float:
    return float(np.nanmean(truth[collection.artist_of[:, None], recommended]))


def quality(collection: Collection) -> str:
    hetrec, artists = collection.hetrec, collection.artists
    measures = {
        "association": truths.association(hetrec.likes(artists)),
        "genreScore": truths.genre_score(hetrec, artists),
        "yearScore (lower is nearer)": truths.year_score(hetrec, artists),
        "culturalSim": truths.cultural_sim(hetrec.likes(artists)),
    }
    similarities = {"random": np.random.default_rng(0).random((len(collection.clips),) * 2)}
    similarities |= {method: similarity_of(collection.fit(method, True)) for method in METHODS}
    rows = []
    for name, similarity in similarities.items():
        found = collection.recommended(similarity)
        rows.append(
            [
                name,
                *(mean_truth(collection, truth, found) for truth in measures.values()),
                collection.ndcg(found),
            ]
        )
    return table(["Method", *measures, "nDCG"], rows)


def cold_start(collection: Collection, axes) -> str:
    association, rows = truths.association(collection.hetrec.likes(collection.artists)), []
    for method in METHODS:
        by_share = []
        for cold in (0.25, 0.5):
            draws = []
            for seed in range(_DRAWS):
                tagged = collection.tagged_at_random(1 - cold, seed)
                found = collection.recommended(similarity_of(collection.fit(method, tagged)))
                counts = (collection.artist_tags > 0).sum(axis=1) * tagged
                warm = tagged[collection.artist_of]
                lesser = counts[found] < counts[collection.artist_of, None]
                draws.append(
                    [
                        mean_truth(collection, association, found),
                        (~tagged[found[warm]]).mean(),
                        lesser[warm].mean(),
                    ]
                )
            by_share.append(np.mean(draws, axis=0).tolist())
        rows.append([method, *by_share[0], *by_share[1]])
        axes.plot([one[1] for one in by_share], [one[0] for one in by_share], "o-", label=method)
    axes.set(
        title="From 25% to 50% untagged", xlabel="Untagged among the results", ylabel="Association"
    )
    axes.legend()
    return table(
        [
            "Method",
            *(
                f"{name}, {cold}% cold"
                for cold in (25, 50)
                for name in ("association", "discovery", "lesser-tagged")
            ),
        ],
        rows,
    )


def pseudo_tags(collection: Collection, axes) -> str:
    """Tags are by artist, so a clip's neighbours are by other artists."""
    sound = thesis.mfs_lsa(collection.vectors["mfs"])
    tags = collection.tags(True)
    artist_of = collection.artist_of
    similarity = np.where(artist_of[:, None] == artist_of, -9, sound @ sound.T)
    order = np.argsort(-similarity, axis=1)[:, : -np.bincount(artist_of).max()]
    nearest = order[:, : thesis.NEIGHBOURS]
    guesses = {
        "pseudo-tags": thesis.pseudo_tags(nearest, tags, thesis.rank_weights(thesis.NEIGHBOURS)),
        "Sordo's vote": rivals.sordo(order, tags, thesis.NEIGHBOURS),
        "random picks": rivals.random_picks(nearest, tags, np.random.default_rng(0)),
        "best": collection.fit("best", True).inferred[:],
    }
    true, rows = tags.toarray() > 0, []
    for name, guess in guesses.items():
        hits = np.take_along_axis(
            true, np.argsort(-guess.toarray(), axis=1)[:, :_MOST_TAGS], 1
        ).cumsum(axis=1)
        precision = (hits / np.arange(1, _MOST_TAGS + 1)).mean(axis=0).tolist()
        recall = (hits / np.maximum(1, true.sum(axis=1, keepdims=True))).mean(axis=0).tolist()
        rows.append([name, precision[0], precision[9], recall[9]])
        axes.plot(recall[:20], precision[:20], label=name)
    axes.set(title="The first 1 to 20 inferred tags", xlabel="Recall", ylabel="Precision")
    axes.legend()
    return table(["Method", "Precision at 1", "Precision at 10", "Recall at 10"], rows)


def texture(collection: Collection) -> str:
    association = truths.association(collection.hetrec.likes(collection.artists))
    mfs = [
        mfs_frames(mfs_spectra(read_excerpts(os.fsencode(clip.path)).samples))
        for clip in collection.clips
    ]
    rows = []
    for name, frames in {"MFS": mfs, "MFCC": list(map(rivals.mfcc, mfs))}.items():
        for model in (rivals.lsa, rivals.voc, rivals.gmm):
            found = collection.recommended(model(frames))
            rows.append(
                [
                    f"{name}-{model.__name__.upper()}",
                    mean_truth(collection, association, found),
                    collection.ndcg(found),
                ]
            )
    return table(["Method", "association", "nDCG"], rows)


if __name__ == "__main__":
    evaluate()

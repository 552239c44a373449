"""The shipped network on unseen artists: python -m lab.evaluation.network DATA MUSIC..."""

from pathlib import Path

import click
import numpy as np
from sklearn.metrics import roc_auc_score

from lab.corpus import read_clips
from lab.encode import encode, songs
from lab.evaluation.collection import Collection, analysed
from lab.hetrec import Hetrec
from lab.network.factors import factorise, fit_to_plays, mean_average_precision, ridge
from lab.network.logistic import with_bias
from lab.options import data_folder, music_folders, work_folder
from lab.report import table
from musrec_desktop.tags.kinds import tag_kind

_PENALTIES = (0.3, 1, 3, 10, 30, 100, 300, 1000)
_FOLDS = 3


@click.command()
@data_folder
@music_folders
@work_folder
def evaluate(data: Path, music: tuple[Path, ...], work: Path) -> None:
    hetrec = Hetrec(data / "hetrec")
    check = Collection(read_clips(data / "check"), hetrec, work)
    train = Collection(
        [clip for clip in read_clips(data / "train") if clip.hetrec_id in hetrec.column],
        hetrec,
        work,
    )
    print(factors(train, check), tags(check), encodings(music, work), sep="\n")


def factors(train: Collection, check: Collection) -> str:
    """Listeners' factors come from the artists outside check/. Penalties are chosen on train/."""
    hetrec = train.hetrec
    wmf = factorise(hetrec, without=set(check.artists))
    rows = np.array([wmf.row[clip.hetrec_id] for clip in train.clips])
    folds = np.array([clip.fold(_FOLDS) for clip in train.clips])

    def precision(collection: Collection, predicted: np.ndarray) -> float:
        by_artist = np.stack(
            [
                predicted[collection.artist_of == at].mean(axis=0)
                for at in range(len(collection.artists))
            ]
        )
        return mean_average_precision(wmf.users @ by_artist.T, hetrec.likes(collection.artists))

    def squared_error(inputs: np.ndarray, rows: np.ndarray, penalty: float) -> np.ndarray:
        return ridge(inputs, wmf.items[rows], np.ones(len(rows)), penalty=penalty)

    def objective(inputs: np.ndarray, rows: np.ndarray, penalty: float) -> np.ndarray:
        return fit_to_plays(inputs, rows, wmf, penalty=300 * penalty)

    def learn(fit, name: str) -> float:
        centre = train.vectors[name].mean(axis=0)
        seen, unseen = (with_bias(one.vectors[name] - centre) for one in (train, check))

        def validate(penalty: float) -> float:
            predicted = np.zeros((len(seen), wmf.items.shape[1]))
            for fold in range(_FOLDS):
                predicted[folds == fold] = seen[folds == fold] @ fit(
                    seen[folds != fold], rows[folds != fold], penalty
                )
            return precision(train, predicted)

        return precision(check, unseen @ fit(seen, rows, max(_PENALTIES, key=validate)))

    likes = hetrec.likes(check.artists)
    found = {
        "random": mean_average_precision(np.random.default_rng(0).random(likes.shape), likes),
        "linear, on MFS": learn(squared_error, "mfs"),
        "network, squared error on the factors": learn(squared_error, "sound"),
        "network, the WMF objective": learn(objective, "sound"),
        "network, as shipped: their directions, from sound and tags": precision(
            check, check.vectors["factors"]
        ),
    }
    return table(["Predicted factors", "Mean average precision"], found.items())


def tags(check: Collection) -> str:
    strengths = check.vectors["built_in"]
    true = check.artist_tags[check.artist_of, : strengths.shape[1]] > 0
    common = [at for at in range(true.shape[1]) if (check.artist_tags[:, at] > 0).sum() >= 10]
    aucs = [roc_auc_score(true[:, at], strengths[:, at]) for at in common]
    inferred = check.fit("best", False).inferred[:].toarray()[:, : true.shape[1]]
    genres = [tag_kind(key) == "genre" for key in check.keys[: true.shape[1]]]
    inferred, given = inferred[:, genres], true[:, genres]
    bands = [(inferred >= low) & (inferred < low + 0.2) for low in (0.2, 0.4, 0.6, 0.8)]
    rows = [
        [f"{inferred[band].mean():.0%}", int(band.sum()), f"{given[band].mean():.0%}"]
        for band in bands
    ]
    summary = (
        f"Mean AUC {np.mean(aucs):.2f} over the {len(aucs)} tags that ten or more of the artists "
        "have.\n\n"
    )
    return summary + table(["A genre's mean strength", "Guesses", "Given by listeners"], rows)


def encodings(music: tuple[Path, ...], work: Path) -> str:
    originals = songs(music, 16)
    sounds = analysed(originals, work)["sound"]
    rows = []
    for name in ("MP3 V2", "FLAC", "Opus", "Opus 24k", "Quiet at 22 kHz"):
        cosines = (
            analysed([encode(song, work / "music", name) for song in originals[::2]], work)["sound"]
            @ sounds.T
        )
        own = cosines[:, ::2].diagonal()
        rows.append([name, float(own.mean()), float(own.min())])
    rows.append(["the nearest other song", float(np.sort(sounds @ sounds.T)[:, -2].mean()), ""])
    return table(["Encoding", "Mean cosine with the original", "Least"], rows)


if __name__ == "__main__":
    evaluate()

"""A folder of clips, analysed as musrec would, with HetRec's listeners as the truth."""

import os
import pickle
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from lab.corpus import Clip
from lab.hetrec import Hetrec
from lab.network.guide_labels import guide_artist
from musrec_desktop.audio.analysis import analyse
from musrec_desktop.audio.config import ANALYSER_VERSIONS, ANALYSIS_VERSION, TEXTURE_BANDS
from musrec_desktop.recommend.features import Features, blank_traits
from musrec_desktop.recommend.guide_features import guide_entries
from musrec_desktop.recommend.links import CoListening
from musrec_desktop.recommend.model import Model
from musrec_desktop.recommend.models.methods import fit_embedding
from musrec_desktop.recommend.network_results import built_in_vocabulary, interpreted, tag_priors

Vectors = dict[str, np.ndarray]  # by their names in Features, one row a clip
DEPTH = 10
_DISCOUNT = 1 / np.log2(np.arange(2, DEPTH + 2))


def analysed(paths: Sequence[Path], work: Path) -> Vectors:
    """Each kind of vector as a matrix. Results are kept in `work` for this analysis version."""
    work.mkdir(parents=True, exist_ok=True)
    cache = work / f"analyses-{ANALYSIS_VERSION}.pickle"
    known = pickle.loads(cache.read_bytes()) if cache.exists() else {}
    if missing := [path for path in paths if path not in known]:
        with ProcessPoolExecutor() as pool:
            known |= zip(
                missing, pool.map(analyse, map(os.fsencode, missing), chunksize=8), strict=True
            )
        cache.write_bytes(pickle.dumps(known))
    results = {
        name: np.stack([known[path].results[name] for path in paths]) for name in ANALYSER_VERSIONS
    }
    return {"mfs": results["mfs"], **interpreted(results["network"])}


class Collection:
    def __init__(self, clips: list[Clip], hetrec: Hetrec, vectors: Vectors | Path) -> None:
        """`vectors` are the clips', or else the folder in which to keep their analyses."""
        self.clips, self.hetrec = clips, hetrec
        names = [clip.hetrec_id or f"unlinked {clip.artist}" for clip in clips]
        artists, self.artist_of = np.unique(names, return_inverse=True)
        self.artists = artists.tolist()
        paths = [clip.path for clip in clips]
        self.vectors = analysed(paths, vectors) if isinstance(vectors, Path) else vectors
        given = (key for artist in self.artists for key in hetrec.votes.get(artist, {}))
        self._vocabulary = built_in_vocabulary() | {key: key for key in given}
        self._credits = [(one,) if (one := guide_artist(clip, hetrec)) else () for clip in clips]
        guide_entries(self._credits, self._vocabulary)
        self.keys = list(self._vocabulary)
        self.artist_tags = hetrec.tag_matrix(self.artists, self.keys)
        self.overlap = hetrec.overlap(self.artists)

    def tagged_at_random(self, share: float, seed: int) -> np.ndarray:
        """Which artists keep their tags."""
        return np.random.default_rng(seed).permutation(len(self.artists)) < share * len(
            self.artists
        )

    def tags(self, tagged: np.ndarray | bool) -> csr_array:
        return csr_array((self.artist_tags * np.reshape(tagged, (-1, 1)))[self.artist_of])

    def features(self, tags: csr_array, named: np.ndarray | bool = False) -> Features:
        """`named` says which artists have their real names, and so the guide's entries."""
        count = len(self.clips)
        is_named = np.broadcast_to(named, len(self.artists))[self.artist_of]
        credits = [own if shown else () for own, shown in zip(self._credits, is_named, strict=True)]
        guide, guide_rows = guide_entries(credits, self._vocabulary)
        return Features(
            **self.vectors,
            tags=tags,
            user_labels=tags * 0,
            artists=self.artist_of,
            albums=np.arange(count),
            years=np.zeros(count, int),
            guide_rows=guide_rows,
            guide_confidence=(guide_rows > 0).astype(np.float32),
            guide=guide,
            keys=self.keys,
            hidden=np.zeros(len(self.keys), bool),
            tag_priors=tag_priors(),
        )

    def fit(self, method: str, tagged: np.ndarray | bool) -> Model:
        return self.model(method, self.features(self.tags(tagged)))

    def model(self, method: str, features: Features, lists: CoListening | None = None) -> Model:
        traits = blank_traits(*features.sound.shape)
        traits["id"] = traits["song"] = np.arange(1, len(traits) + 1)
        traits["artist"], traits["analysed"], traits["playable"] = self.artist_of, True, True
        traits["texture"], traits["sound"] = features.mfs[:, :TEXTURE_BANDS], features.sound
        return Model.of(
            0,
            dict(zip(self.keys, self.keys, strict=True)),
            traits,
            fit_embedding(method, features, lists),
        )

    def other_artists(self, rankings: Sequence[Sequence[int]]) -> np.ndarray:
        """For each clip, the first DEPTH artists of its ranking of clips, leaving out its own."""
        found = (dict.fromkeys(self.artist_of[list(ranking)].tolist()) for ranking in rankings)
        return np.array(
            [
                [artist for artist in some if artist != own][:DEPTH]
                for some, own in zip(found, self.artist_of, strict=True)
            ]
        )

    def recommended(self, similarity: np.ndarray) -> np.ndarray:
        return self.other_artists(np.argsort(-similarity, axis=1, kind="stable"))

    def ndcg(self, recommended: np.ndarray, seeds: np.ndarray | slice = slice(None)) -> float:
        gains = (self.overlap - np.diag(self.overlap.diagonal()))[self.artist_of]
        ideal = np.sort(gains)[:, ::-1][:, :DEPTH] @ _DISCOUNT
        got = np.take_along_axis(gains, recommended, 1) @ _DISCOUNT
        return float(np.mean((got / np.maximum(ideal, 1e-9))[seeds]))


def similarity_of(model: Model) -> np.ndarray:
    """Each track's score for each seed, with what the lists add."""
    rows = np.arange(len(model.ids))
    vectors = model.dense(rows)
    return vectors @ vectors.T + np.stack(list(map(model.listeners.bonus, rows[:, None])))

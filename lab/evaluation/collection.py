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
from musrec_desktop.audio.analysis import analyse
from musrec_desktop.audio.config import ANALYSIS_VERSION, TEXTURE_BANDS
from musrec_desktop.recommend.features import Features, blank_traits
from musrec_desktop.recommend.loading import built_in_vocabulary, tag_priors
from musrec_desktop.recommend.model import Model
from musrec_desktop.recommend.models.methods import fit_embedding

DEPTH = 10
_DISCOUNT = 1 / np.log2(np.arange(2, DEPTH + 2))


def analysed(paths: Sequence[Path], work: Path) -> dict[str, np.ndarray]:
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
    return {
        name: np.stack([known[path].vectors[name] for path in paths])
        for name in known[paths[0]].vectors
    }


class Collection:
    def __init__(self, clips: list[Clip], hetrec: Hetrec, work: Path) -> None:
        self.clips, self.hetrec = clips, hetrec
        names = [clip.hetrec_id or f"unlinked {clip.artist}" for clip in clips]
        artists, self.artist_of = np.unique(names, return_inverse=True)
        self.artists = artists.tolist()
        self.vectors = analysed([clip.path for clip in clips], work)
        given = (key for artist in self.artists for key in hetrec.votes.get(artist, {}))
        self.keys = list(dict.fromkeys([*built_in_vocabulary(), *given]))
        self.artist_tags = hetrec.tag_matrix(self.artists, self.keys)
        self.overlap = hetrec.overlap(self.artists)

    def tagged_at_random(self, share: float, seed: int) -> np.ndarray:
        """Which artists keep their tags."""
        return np.random.default_rng(seed).permutation(len(self.artists)) < share * len(
            self.artists
        )

    def tags(self, tagged: np.ndarray | bool) -> csr_array:
        return csr_array((self.artist_tags * np.reshape(tagged, (-1, 1)))[self.artist_of])

    def fit(self, method: str, tagged: np.ndarray | bool) -> Model:
        tags, count = self.tags(tagged), len(self.clips)
        features = Features(
            **self.vectors,
            tags=tags,
            user_labels=tags * 0,
            artists=self.artist_of,
            albums=np.arange(count),
            years=np.zeros(count, int),
            keys=self.keys,
            hidden=np.zeros(len(self.keys), bool),
            tag_priors=tag_priors(),
        )
        traits = blank_traits(*features.sound.shape)
        traits["id"] = traits["song"] = np.arange(1, count + 1)
        traits["artist"], traits["analysed"], traits["playable"] = self.artist_of, True, True
        traits["texture"], traits["sound"] = features.mfs[:, :TEXTURE_BANDS], features.sound
        return Model.of(
            0, dict(zip(self.keys, self.keys, strict=True)), traits, fit_embedding(method, features)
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

    def ndcg(self, recommended: np.ndarray) -> float:
        gains = (self.overlap - np.diag(self.overlap.diagonal()))[self.artist_of]
        ideal = np.sort(gains)[:, ::-1][:, :DEPTH] @ _DISCOUNT
        return float(
            np.mean(np.take_along_axis(gains, recommended, 1) @ _DISCOUNT / np.maximum(ideal, 1e-9))
        )


def similarity_of(model: Model) -> np.ndarray:
    vectors = model.dense(np.arange(len(model.ids)))
    return vectors @ vectors.T

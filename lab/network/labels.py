"""People's labels for the training clips."""

import re

import numpy as np
from scipy.special import expit

from lab.corpus import Clip
from lab.hetrec import Hetrec
from lab.network.vocabulary import Candidate

LEAST_VOTES = 4  # an artist with fewer Last.fm tags says nothing by lacking one


def lastfm_labels(candidate: Candidate, clips: list[Clip], hetrec: Hetrec) -> np.ndarray:
    """1 or 0 for each clip, or NaN where the source is silent."""
    votes = [hetrec.votes.get(clip.hetrec_id, {}) for clip in clips]
    return np.array(
        [candidate.key in own if sum(own.values()) >= LEAST_VOTES else np.nan for own in votes],
        float,
    )


def catalogue_labels(candidate: Candidate, clips: list[Clip]) -> np.ndarray:
    """The same from the clips' own genres or moods. A source that never uses a label is silent."""
    labels = np.full(len(clips), np.nan)
    if pattern := candidate.pattern:
        words = [clip.moods if candidate.kind == "mood" else clip.genres for clip in clips]
        hits = np.array([any(re.search(pattern, word.lower()) for word in own) for own in words])
        sources = np.array([clip.source for clip in clips])
        labelled = np.array(list(map(bool, words)))
        for source in np.unique(sources):
            rows = (sources == source) & labelled
            if hits[rows].sum() >= 4:
                labels[rows] = hits[rows]
    return labels


def ruled_out(candidate: Candidate, clips: list[Clip]) -> np.ndarray:
    """Rows of clips that are classical and nothing else, if this is another genre.

    Last.fm's labels cover hardly any, so an orchestra would get the tags of what sounds nearest.
    Only every other one is taken, or they would outweigh those labels.
    """
    is_other = candidate.kind == "genre" and candidate.name != "classical"
    return np.flatnonzero([is_other and _genres(clip) == {"classical"} for clip in clips])[::2]


def rating_labels(clips: list[Clip], field: str) -> np.ndarray:
    """ "arousal" or "valence" from 0 to 1, whether editors or listeners gave it."""
    sides = {"high": 1, "low": 0, "": np.nan}
    given = [getattr(clip, field) for clip in clips]
    return np.array([sides[one] if one in sides else expit(float(one) - 5) for one in given])


def sung_labels(clips: list[Clip]) -> np.ndarray:
    """1 or 0 where a clip's collection or genre all but settles whether anyone sings or raps."""
    return np.array(list(map(_is_sung, clips)), float)


def _is_sung(clip: Clip) -> float:
    genres = _genres(clip)
    if clip.has_lyrics or genres & {"vocal", "rap"}:
        return 1
    if clip.source == "gtzan":
        return bool(genres & {"country", "disco"})
    return 0 if clip.source == "full-length" or genres == {"classical"} else np.nan


def _genres(clip: Clip) -> set[str]:
    return {genre.lower() for genre in clip.genres}

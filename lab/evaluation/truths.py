"""The thesis's ground truths (chapter 4), between artists. NaN means unknown."""

import re

import numpy as np

from lab.hetrec import Hetrec

_GENRES = (
    "rock",
    "pop",
    "metal",
    "punk",
    "electronic",
    "hiphop",
    "jazz",
    "blues",
    "soul",
    "country",
    "folk",
    "reggae",
    "classical",
)


def association(likes: np.ndarray) -> np.ndarray:
    """Equations 4.4 and 4.5. HetRec has only each user's favourites, so they stand for both."""
    fans = likes.sum(axis=0)
    return np.minimum(1, likes.T @ likes / (np.outer(fans, fans) / len(likes)))


def cultural_sim(likes: np.ndarray) -> np.ndarray:
    """Equation 4.3."""
    fans = likes.sum(axis=0)
    return (
        likes.T
        @ likes
        / np.minimum.outer(fans, fans)
        * (1 - np.abs(fans[:, None] - fans) / fans.max())
    )


def genre_score(hetrec: Hetrec, artists: list[str]) -> np.ndarray:
    """Equation 4.1, where an artist's genre is the broad one that most of their tags end in."""
    votes = np.array(
        [
            [
                sum(n for key, n in hetrec.votes[artist].items() if key.endswith(genre))
                for genre in _GENRES
            ]
            for artist in artists
        ]
    )
    genre = np.where(votes.any(axis=1), votes.argmax(axis=1), np.nan)
    return 1 - np.sign(np.abs(genre[:, None] - genre))


def year_score(hetrec: Hetrec, artists: list[str]) -> np.ndarray:
    """Equation 4.2, a distance. The clips have no years, so decade tags stand in."""

    def year(artist: str) -> float:
        decades = [
            int(key[0]) for key in hetrec.votes[artist].elements() if re.fullmatch(r"\d0s", key)
        ]
        return (
            np.mean([1905 + 10 * decade + 100 * (decade < 3) for decade in decades])
            if decades
            else np.nan
        )

    years = np.array(list(map(year, artists)))
    return np.abs(years[:, None] - years) / (np.nanmax(years) - np.nanmin(years))

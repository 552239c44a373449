"""HetRec 2011: Last.fm listeners' play counts and tags, by artist."""

from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from lab.corpus import Clip, read_clips, read_table
from musrec_desktop.tags.normalising import clean_tags


class Hetrec:
    def __init__(self, folder: Path) -> None:
        rows = read_table(folder / "user_artists.dat")
        self.artists = sorted({row["artistID"] for row in rows}, key=int)
        self.column = {artist: column for column, artist in enumerate(self.artists)}
        users = np.unique([int(row["userID"]) for row in rows], return_inverse=True)[1]
        counts = np.array([row["weight"] for row in rows], np.float32)
        self.plays = csr_array((counts, (users, [self.column[row["artistID"]] for row in rows])))
        self.listeners = dict(zip(self.artists, (self.plays > 0).sum(axis=0).tolist(), strict=True))
        self.artist_names = {
            row["id"]: row["name"].encode("latin-1").decode(errors="replace")
            for row in read_table(folder / "artists.dat")
        }
        spellings = {row["tagID"]: row["tagValue"] for row in read_table(folder / "tags.dat")}
        self.votes: dict[str, Counter[str]] = defaultdict(Counter)  # by artist, then tag key
        self.names: dict[str, str] = {}
        for row in read_table(folder / "user_taggedartists.dat"):
            for key, name in clean_tags(spellings[row["tagID"]]):
                self.votes[row["artistID"]][key] += 1
                self.names.setdefault(key, name)

    def clips_with_listeners(self, folder: Path) -> list[Clip]:
        """In train/, many artists have a listener or two, which is no truth to measure by."""
        least = 1 if folder.name == "check" else 3
        return [one for one in read_clips(folder) if self.listeners.get(one.hetrec_id, 0) >= least]

    def tag_matrix(self, artists: list[str], keys: list[str]) -> np.ndarray:
        """Weights from 0 to 1, relative to each artist's top tag, as Last.fm gives them."""
        votes = [self.votes.get(artist, {}) for artist in artists]
        counts = np.array([[own.get(key, 0) for key in keys] for own in votes], np.float32)
        return counts / np.array([[max(own.values(), default=1)] for own in votes], np.float32)

    def likes(self, artists: list[str]) -> np.ndarray:
        """1 where a user listens to an artist, shape (users, artists)."""
        return (
            (self.plays[:, [self.column[artist] for artist in artists]] > 0)
            .toarray()
            .astype(np.float32)
        )

    def overlap(self, artists: list[str]) -> np.ndarray:
        """The cosine of each two artists' audiences; NaN for an artist without one."""
        known = np.array([artist in self.column for artist in artists])
        likes = self.likes([artist for artist in artists if artist in self.column])
        likes /= np.linalg.norm(likes, axis=0)
        overlap = np.full((len(artists),) * 2, np.nan, np.float32)
        overlap[np.ix_(known, known)] = likes.T @ likes
        return overlap

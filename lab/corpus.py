"""Reading the folders that training and evaluation draw on."""

import csv
import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import mutagen

from musrec_desktop.metadata.formats import AUDIO_SUFFIXES


@dataclass(frozen=True)
class Clip:
    """A row of a folder's clips.tsv. Any field but the path may be empty."""

    path: Path
    source: str
    artist: str
    hetrec_id: str
    genres: tuple[str, ...]
    moods: tuple[str, ...]
    arousal: str = ""  # a rating from 1 to 9, or "high" or "low"
    valence: str = ""
    has_lyrics: bool = False
    bpm: float = 0

    @property
    def held_out(self) -> bool:
        """Whether the branch is kept from training on it, to be measured on it."""
        return self.fold(10) == 0

    def fold(self, folds: int) -> int:
        """A fixed share of the clips that keeps each artist's together."""
        name = self.hetrec_id or self.artist or self.path.name
        return int(hashlib.sha1(name.encode()).hexdigest(), 16) % folds


def read_table(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="latin-1", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def read_clips(folder: Path) -> list[Clip]:
    return [
        Clip(
            path=folder / row["file"],
            source=row.get("source", folder.name),
            artist=row.get("artist", ""),
            hetrec_id=row.get("hetrec_artist_id", ""),
            genres=_labels(row.get("genres", "")),
            moods=_labels(row.get("moods", "")),
            arousal=row.get("arousal", ""),
            valence=row.get("valence", ""),
            has_lyrics=row.get("has_lyrics") == "yes",
            bpm=float(row.get("bpm") or 0),
        )
        for row in read_table(folder / "clips.tsv")
    ]


def full_length_clips(folders: Iterable[Path]) -> list[Clip]:
    """The tracks of a minute or more, with their folder standing in for the artist."""
    return [
        Clip(path, "full-length", path.parent.name, "", (), ())
        for path in audio_files(folders)
        if (file := mutagen.File(path)) and file.info.length >= 60
    ]


def audio_files(folders: Iterable[Path]) -> list[Path]:
    paths = (path for folder in folders for path in folder.rglob("*"))
    return sorted(path for path in paths if path.suffix.lower() in AUDIO_SUFFIXES)


def _labels(field: str) -> tuple[str, ...]:
    return tuple(label.strip() for label in field.split(";") if label.strip())

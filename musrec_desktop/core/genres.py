"""Every track's genres: its file's, or else the strongest among its tags."""

from collections.abc import Iterable, Iterator

import numpy as np

from musrec_desktop.arrays import Flags, Ints, factorised
from musrec_desktop.library.search.catalogue import Catalogue
from musrec_desktop.mixes.search import realigned
from musrec_desktop.recommend.model import Model
from musrec_desktop.tags.kinds import tag_kind
from musrec_desktop.tags.normalising import as_genre, clean_tags, tag_name
from musrec_desktop.text import fold

_ROWS_PER_BLOCK = 2000


class Genres:
    """The genres by the catalogue's rows. Spellings of one genre share a name."""

    def __init__(self, catalogue: Catalogue, model: Model | None) -> None:
        column = catalogue.texts["genre_lines"]
        lines, codes = column.entries(), column.codes.astype(np.int64)
        if model:
            lacking = column.equal_to("")
            tags = _strongest_genres(model, model.rows_of(catalogue.ids[lacking]))
            tags = realigned(tags, model.ids, catalogue.ids, -1)
            codes = np.where(lacking & (tags >= 0), len(lines) + tags, codes)
            lines += map(as_genre, model.vocabulary.values())
        used, codes = np.unique_inverse(codes)
        self._names: dict[str, str] = {}
        # The distinct sets of genres, and each row's index among them.
        self.sets, places = factorised([self._named(_each_genre(lines[at])) for at in used])
        self.codes: Ints = places[codes]

    def having(self, genre: str) -> Flags:
        name = self._names.get(_key(genre))
        return np.array([name in names for names in self.sets], bool)[self.codes]

    def _named(self, genres: Iterable[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self._names.setdefault(_key(one), one) for one in genres))


def _each_genre(lines: str) -> Iterator[str]:
    """Yield the genres as the file spells them, unless one line holds several: "Metal; Punk"."""
    for line in lines.splitlines():
        tags = clean_tags(line)
        yield from (as_genre(tag.name) for tag in tags) if len(tags) > 1 else [line]


def _key(genre: str) -> str:
    return tag_name(genre).key or fold(genre)


def _strongest_genres(model: Model, rows: Ints) -> Ints:
    """For these rows of the model, the column of the strongest genre; -1 for all other rows.

    A known tag beats an inferred one.
    """
    found = np.full(len(model.ids), -1)
    columns = np.flatnonzero([tag_kind(key) == "genre" for key in model.keys])
    for start in range(0, len(rows) if len(columns) else 0, _ROWS_PER_BLOCK):
        some = rows[start : start + _ROWS_PER_BLOCK]
        for tags in (model.inferred, model.known):
            strengths = tags[some][:, columns].toarray()
            has_any = strengths.max(axis=1) > 0
            found[some[has_any]] = columns[strengths.argmax(axis=1)[has_any]]
    return found

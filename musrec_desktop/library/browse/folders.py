"""The library's tracks by the folders that hold them."""

import os
from bisect import bisect_left
from heapq import merge
from typing import NamedTuple

import numpy as np

from musrec_desktop.arrays import Ints, id_array
from musrec_desktop.library.browse.groups import TrackGroup
from musrec_desktop.library.search.catalogue import Catalogue
from musrec_desktop.text import fold, natural_key

_PATHS_PER_SORT = 10_000


class Folder(NamedTuple):
    path: str  # ends in a separator; empty for all of Windows' drives together
    parents: list[str]  # from the top down
    subfolders: list[TrackGroup]  # each with all the tracks below it
    own_ids: list[int]  # the tracks that are directly in it


def folder_at(catalogue: Catalogue, path: str = "") -> Folder:
    """The folder at `path`, or by default the deepest folder that holds every track."""
    rows, path_of = catalogue.derived(_rows_by_path), catalogue.texts["path"].at

    def holding(some: Ints) -> str:
        shared = os.path.commonprefix([*map(path_of, (*some[:1], *some[-1:]))])  # noqa: RUF071
        return shared[: shared.rfind(os.sep) + 1]

    top = holding(rows)
    path = path or top
    subfolders, own, at = [], [], bisect_left(rows, path, key=path_of)
    while at < len(rows) and path_of(rows[at]).startswith(path):
        name, is_folder, _ = path_of(rows[at])[len(path) :].partition(os.sep)
        if is_folder:
            end = bisect_left(rows, path + name + chr(ord(os.sep) + 1), at, key=path_of)
            if not path.strip(os.sep):  # folders on several drives would each lie many clicks down
                name = holding(rows[at:end])[len(path) : -1]
            subfolders.append(TrackGroup(name, "", catalogue.values("id", rows[at:end])))
            at = end
        else:
            own.append(rows[at])
            at += 1
    subfolders.sort(key=lambda folder: natural_key(fold(folder.name)))
    own.sort(key=lambda row: natural_key(fold(path_of(row))))
    ends = (at + 1 for at in range(len(top), len(path) - 1) if path[at] == os.sep)
    between = [path[:end] for end in ends if path[:end].strip(os.sep)]
    parents = [top, *between] if len(path) > len(top) else []
    return Folder(path, parents, subfolders, catalogue.ids[own].tolist())


def _rows_by_path(catalogue: Catalogue) -> Ints:
    """All rows sorted by path, so that each folder's tracks are next to each other."""
    rows = np.argsort(catalogue.numbers["start"], kind="stable")
    path_of = catalogue.texts["path"].at
    # In runs, since all paths at once would take much memory.
    runs = np.array_split(rows, 1 + len(rows) // _PATHS_PER_SORT)
    return id_array(merge(*(sorted(run.tolist(), key=path_of) for run in runs), key=path_of))

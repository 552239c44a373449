"""The library's tracks by the folders that hold them."""

import os
import re
from bisect import bisect_left
from typing import NamedTuple

import numpy as np

from musrec_desktop.library.search.catalogue import Catalogue
from musrec_desktop.service.groups import Group
from musrec_desktop.text import fold

_DIGITS = re.compile(r"[0-9]+")


class Folder(NamedTuple):
    path: str  # ends in a separator
    parents: list[str]  # from the top down
    subfolders: list[Group]  # each with all the tracks below it
    own_ids: list[int]  # the tracks that are directly in it


def folder_at(catalogue: Catalogue, path: str = "") -> Folder:
    """By default the top: the deepest folder that holds every track."""
    paths, ids = catalogue.derived(_by_path)
    shared = os.path.commonprefix(paths[:1] + paths[-1:])  # noqa: RUF071 (cut at a separator next)
    top = shared.rpartition(os.sep)[0] + os.sep
    path = path or top
    subfolders, own, at = [], [], bisect_left(paths, path)
    while at < len(paths) and paths[at].startswith(path):
        name, is_folder, _ = paths[at][len(path) :].partition(os.sep)
        end = bisect_left(paths, path + name + chr(ord(os.sep) + 1), at) if is_folder else at + 1
        if is_folder:
            subfolders.append(Group(name, "", ids[at:end]))
        else:
            own.append(at)
        at = end
    subfolders.sort(key=lambda folder: _natural_key(folder.name))
    own.sort(key=lambda at: _natural_key(paths[at]))
    parents = [path[: at + 1] for at in range(len(top) - 1, len(path) - 1) if path[at] == os.sep]
    return Folder(path, parents, subfolders, [ids[at] for at in own])


def _by_path(catalogue: Catalogue) -> tuple[list[str], list[int]]:
    """Every track's path and id, sorted so that a folder's tracks are next to each other."""
    paths = catalogue.texts["path"].take(np.arange(len(catalogue)))
    rows = sorted(
        np.argsort(catalogue.numbers["start"], kind="stable").tolist(), key=paths.__getitem__
    )
    return [paths[row] for row in rows], catalogue.ids[rows].tolist()


def _natural_key(name: str) -> str:
    """2 comes before 10."""
    return _DIGITS.sub(lambda number: number[0].zfill(12), fold(name))

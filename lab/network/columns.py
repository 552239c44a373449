"""Finding the teachers' tags and classes in a summary."""

from collections.abc import Iterable

import numpy as np

from lab.network import teacher, yamnet
from lab.network.branch import CLASSES
from lab.network.summary import MUSICNN, SUMMARY_SIZE, YAMNET
from musrec_desktop.tags.normalising import tag_name


def musicnn_columns(names: Iterable[str]) -> np.ndarray:
    """Of those that it has, in either of its forms and in any spelling."""
    wanted = {tag_name(name).key for name in names}
    own = teacher.tag_names("MSD") + teacher.tag_names("MTT")
    return MUSICNN[[tag_name(name).key in wanted for name in own]]


def yamnet_columns(names: Iterable[str]) -> np.ndarray:
    return YAMNET[[CLASSES.index(yamnet.class_names().index(name)) for name in names]]


def mean_of(columns: np.ndarray) -> np.ndarray:
    """The weights on a summary that average these columns."""
    return np.bincount(columns, minlength=SUMMARY_SIZE) / len(columns)

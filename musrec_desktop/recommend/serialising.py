"""A model as named arrays, for storing."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np
import scipy
from numpy.typing import NDArray

from musrec_desktop.recommend.features import Embedding
from musrec_desktop.recommend.model import Model

_LEARNED = "learned."
_MATRICES = ("traits", "vectors", "known", "inferred", "guide")
_SPARSE_PARTS = ("data", "indices", "indptr", "shape")


def pack(model: Model) -> dict[str, NDArray[Any]]:
    """The arrays of a model as it was fitted. It must not have been patched."""
    arrays: dict[str, NDArray[Any]] = {
        _LEARNED + name: part for name, part in model.learned.items()
    }
    for name in _MATRICES:
        matrix = getattr(model, name).fitted
        if isinstance(matrix, np.ndarray):
            arrays[name] = matrix
        else:
            arrays |= {
                f"{name}.{part}": np.asarray(getattr(matrix, part)) for part in _SPARSE_PARTS
            }
    text = json.dumps(model.vocabulary)
    return arrays | {"vocabulary": np.frombuffer(text.encode(), np.uint8)}


def unpack(revision: int, arrays: Mapping[str, NDArray[Any]]) -> Model:
    vocabulary = json.loads(arrays["vocabulary"].tobytes())
    learned = {
        name.removeprefix(_LEARNED): arrays[name] for name in arrays if name.startswith(_LEARNED)
    }
    traits, vectors, known, inferred, guide = (_matrix(arrays, name) for name in _MATRICES)
    embedding = Embedding(vectors, known, inferred, guide, learned)
    return Model.of(revision, vocabulary, traits, embedding)


def _matrix(arrays: Mapping[str, NDArray[Any]], name: str) -> Any:
    if name in arrays:
        return arrays[name]
    data, indices, indptr, shape = (arrays[f"{name}.{part}"] for part in _SPARSE_PARTS)
    return scipy.sparse.csr_array((data, indices, indptr), tuple(shape))

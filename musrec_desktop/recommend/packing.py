"""A fit as named arrays, for storing."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from musrec_desktop.recommend.fit import Fit

_LEARNED = "learned."
_SPARSE_PARTS = ("data", "indices", "indptr", "shape")


def pack(fit: Fit) -> dict[str, NDArray[Any]]:
    arrays: dict[str, NDArray[Any]] = {}
    plain = {}
    for name in fit.__dataclass_fields__:
        value = getattr(fit, name)
        if isinstance(value, csr_array):
            arrays |= {f"{name}.{part}": np.asarray(getattr(value, part)) for part in _SPARSE_PARTS}
        elif name == "learned":
            arrays |= {_LEARNED + part: array for part, array in value.items()}
        elif isinstance(value, np.ndarray):
            arrays[name] = value
        else:
            plain[name] = value
    return arrays | {"json": np.frombuffer(json.dumps(plain).encode(), np.uint8)}


def unpack(arrays: Mapping[str, NDArray[Any]]) -> Fit:
    fields = json.loads(arrays["json"].tobytes())
    fields["learned"] = {
        name.removeprefix(_LEARNED): arrays[name] for name in arrays if name.startswith(_LEARNED)
    }
    for name in Fit.__dataclass_fields__.keys() - fields.keys():
        if name in arrays:
            fields[name] = arrays[name]
        else:
            data, indices, indptr, shape = (arrays[f"{name}.{part}"] for part in _SPARSE_PARTS)
            fields[name] = csr_array((data, indices, indptr), tuple(shape))
    return Fit(**fields)

"""Looking inside resources/network.onnx: the summary of a clip, and the heads that read it."""

import os
import pickle
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
import onnx

from lab.corpus import Clip
from musrec_desktop.audio import analysis
from musrec_desktop.audio.config import ANALYSIS_VERSION
from musrec_desktop.audio.network import OUTPUTS, inference_session
from musrec_desktop.bundled import RESOURCES

# A summary's columns: the sound vector and YAMNet's embedding, then each teacher's logits.
EMBEDDINGS, MUSICNN, YAMNET = slice(0, 192), slice(192, 292), slice(292, None)


def analyses(clips: list[Clip], work: Path) -> list[analysis.Analysis]:
    """Each clip's analysis, with a "summary" among its vectors. They are kept in `work`."""
    work.mkdir(parents=True, exist_ok=True)
    stored = work / f"summaries-{ANALYSIS_VERSION}.pickle"
    known = pickle.loads(stored.read_bytes()) if stored.exists() else {}
    if missing := [clip.path for clip in clips if clip.path not in known]:
        with ProcessPoolExecutor() as pool:
            known |= zip(missing, pool.map(_analyse, missing, chunksize=8), strict=True)
        stored.write_bytes(pickle.dumps(known))
    return [known[clip.path] for clip in clips]


def head_layer(name: str) -> tuple[np.ndarray, np.ndarray]:
    """The weights, shape (summary, outputs), and the biases of "to_tags" or "to_measures"."""
    graph = _model().graph
    tensors = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in graph.initializer}
    _, weights, biases = next(node.input for node in graph.node if f"{name}.bias" in node.input)
    return tensors[weights], tensors[biases]


def _analyse(path: Path) -> analysis.Analysis:
    with mock.patch.object(analysis, "run_network", _run_with_summary):
        return analysis.analyse(os.fsencode(path))


def _run_with_summary(log_mel: np.ndarray) -> dict[str, np.ndarray]:
    return dict(zip([*OUTPUTS, "summary"], _session().run(None, {"mel": log_mel}), strict=True))


@cache
def _session() -> Any:
    model = _model()
    summary = next(node.input[0] for node in model.graph.node if "sound" in node.output)
    model.graph.output.append(onnx.helper.make_empty_tensor_value_info(summary))
    return inference_session(model.SerializeToString())


def _model() -> onnx.ModelProto:
    return onnx.load(RESOURCES / "network.onnx")

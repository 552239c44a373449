"""Writing the model files in resources/."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnx
import torch
from onnxruntime import quantization

from lab.network.examples import SNIPPET_FRAMES
from lab.network.heads import Network
from musrec_desktop.audio.mel_filters import NETWORK_SCALE
from musrec_desktop.audio.network import OUTPUTS
from musrec_desktop.bundled import RESOURCES


def export_network(network: Network, tracks: list[np.ndarray], work: Path) -> None:
    """The convolutions are quantised to 8 bits, with ranges from the snippets of `tracks`."""
    whole = work / "unquantised.onnx"
    torch.onnx.export(
        network.eval(),
        (torch.zeros(2, SNIPPET_FRAMES, NETWORK_SCALE.bands),),
        whole,
        input_names=["mel"],
        output_names=OUTPUTS,
        dynamic_axes={"mel": {0: "snippets"}},
        dynamo=False,
    )
    quantization.quant_pre_process(whole, whole, skip_symbolic_shape=True)
    graph = onnx.load(whole).graph
    one_channel = {tensor.name for tensor in graph.initializer if tensor.dims[1:2] == [1]}
    quantization.quantize_static(
        whole,
        RESOURCES / "network.onnx",
        _Tracks({"mel": mel} for mel in tracks),
        quant_format=quantization.QuantFormat.QOperator,
        op_types_to_quantize=["Conv", "Relu"],
        # The first layers are slower in integers, and lose the most.
        nodes_to_exclude=[node.name for node in graph.node if one_channel & set(node.input)],
        per_channel=True,
        reduce_range=True,  # or sums overflow on processors without VNNI
        activation_type=quantization.QuantType.QUInt8,
    )


def export_tag_priors(tag_priors: dict[str, np.ndarray]) -> None:
    np.savez_compressed(RESOURCES / "tag_priors.npz", **tag_priors)


def export_tempo(weights: dict[str, np.ndarray]) -> None:
    np.savez(RESOURCES / "tempo.npz", **weights)


def write_version() -> None:
    version = file_version(RESOURCES / "network.onnx", RESOURCES / "tempo.npz")
    (RESOURCES / "network.version").write_text(version + "\n")


def file_version(*paths: Path) -> str:
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()[:8]


class _Tracks(quantization.CalibrationDataReader):
    def __init__(self, inputs: Iterator[dict[str, np.ndarray]]) -> None:
        self._inputs = inputs

    def get_next(self) -> dict[str, np.ndarray] | None:
        return next(self._inputs, None)

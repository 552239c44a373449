"""The neural network. docs/model-card.md describes it."""

import os
from functools import cache
from typing import Any

from musrec_desktop.arrays import Floats
from musrec_desktop.bundled import RESOURCES

OUTPUTS = ["sound", "factors", "built_in", "measures"]


def run_network(log_mel: Floats) -> dict[str, Floats]:
    """A track's sound vector, listener factors, built-in tags and NETWORK_MEASURES."""
    return dict(zip(OUTPUTS, _network().run(OUTPUTS, {"mel": log_mel}), strict=True))


def inference_session(model: bytes) -> Any:
    """An ONNX Runtime session for the model, on one thread and without telemetry."""
    # ONNX Runtime reports to Microsoft unless this is set before it loads.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


@cache
def _network() -> Any:
    return inference_session((RESOURCES / "network.onnx").read_bytes())

"""YAMNet as a teacher, from the file that TensorFlow Lite Support publishes."""

import os
import zipfile
from functools import cache
from pathlib import Path

import numpy as np
import soxr
from ai_edge_litert.interpreter import Interpreter

from musrec_desktop.audio.config import SAMPLE_RATE

RATE = 16_000
PATCH_SAMPLES = 15_600
PATCH_SECONDS = PATCH_SAMPLES / RATE
# The file's own output is rounded to 1/256, which loses the rarer classes.
_EMBEDDING_TENSOR, _LOGITS_TENSOR = 115, 118


def model_file() -> Path:
    """yamnet_audio_classifier_with_metadata.tflite, which is not part of this project."""
    return Path(os.environ["YAMNET"])


@cache
def class_names() -> list[str]:
    with zipfile.ZipFile(model_file()) as archive:
        return archive.read("yamnet_label_list.txt").decode().splitlines()


class Yamnet:
    def __init__(self) -> None:
        self._interpreter = Interpreter(
            str(model_file()), num_threads=1, experimental_preserve_all_tensors=True
        )
        self._interpreter.allocate_tensors()
        self._input = self._interpreter.get_input_details()[0]["index"]
        self._quantisation = {
            tensor["index"]: tensor["quantization"]
            for tensor in self._interpreter.get_tensor_details()
        }

    def label(self, samples: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each consecutive patch: the embedding (patches, 1024) and logits (patches, 521)."""
        slow = soxr.resample(samples, SAMPLE_RATE, RATE, quality="MQ").astype(np.float32)
        patches = slow[: len(slow) - len(slow) % PATCH_SAMPLES].reshape(-1, PATCH_SAMPLES)
        embeddings, logits = [], []
        for patch in patches:
            self._interpreter.set_tensor(self._input, patch)
            self._interpreter.invoke()
            embeddings.append(self._read(_EMBEDDING_TENSOR))
            logits.append(self._read(_LOGITS_TENSOR))
        return np.array(embeddings, np.float16), np.array(logits, np.float16)

    def _read(self, tensor: int) -> np.ndarray:
        scale, zero = self._quantisation[tensor]
        return (self._interpreter.get_tensor(tensor).ravel().astype(np.float32) - zero) * scale

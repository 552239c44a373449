"""Taking the student from an earlier network's file, so that its sound vectors stay valid."""

from pathlib import Path

import onnx
import torch
from onnx.numpy_helper import to_array
from torch import nn

from lab.network.student import Student


def read_student(path: Path) -> tuple[Student, nn.Linear]:
    """From a file that holds the student alone, unquantised. Also its map to the sound vector."""
    graph = onnx.load(path).graph
    stored = {tensor.name: torch.tensor(to_array(tensor)) for tensor in graph.initializer}
    student = Student().eval()
    named = {name.removeprefix("student."): value for name, value in stored.items()}
    student.load_state_dict(named, strict=False)
    # Exporting folded each normalisation into the convolution before it.
    folded = [node.input[1:] for node in graph.node if node.op_type == "Conv" and node.input[2:]]
    blocks = [*student.texture, student.texture_by_band, student.merge, *student.trunk]
    for (convolution, norm, _), (weight, bias) in zip(blocks, folded, strict=True):
        convolution.weight.data, norm.bias.data = stored[weight], stored[bias]
        norm.running_var.fill_(1 - norm.eps)
    projection = stored[next(node.input[1] for node in graph.node if node.op_type == "MatMul")]
    to_sound = nn.Linear(*projection.shape)
    to_sound.weight.data, to_sound.bias.data = projection.T, stored["to_sound.bias"]
    return student.to(memory_format=torch.channels_last), to_sound

"""Muon for a network's inner matrices, and AdamW for the rest."""

import torch
from torch import nn

_MATRIX_RATE, _OTHER_RATE, _WEIGHT_DECAY = 0.02, 3e-3, 0.015


class Optimiser:
    def __init__(self, network: nn.Module, *outputs: nn.Module) -> None:
        parameters = list(network.parameters())
        last = {parameter for output in outputs for parameter in output.parameters()}
        self._matrices = [p for p in parameters if p.ndim > 1 and p not in last]
        others = [p for p in parameters if p.ndim == 1 or p in last]
        self._adam = torch.optim.AdamW(others, _OTHER_RATE, weight_decay=0.01, fused=True)
        self._momenta = [torch.zeros_like(matrix) for matrix in self._matrices]

    def state(self) -> tuple:
        return self._adam.state_dict(), self._momenta

    def load(self, state: tuple) -> None:
        adam, self._momenta = state
        self._adam.load_state_dict(adam)

    @torch.no_grad()
    def step(self, pace: float) -> None:
        """`pace` scales the learning rates. torch's own Muon works in bfloat16, slow on a CPU."""
        self._adam.param_groups[0]["lr"] = _OTHER_RATE * pace
        self._adam.step()
        rate = _MATRIX_RATE * pace
        for matrix, momentum in zip(self._matrices, self._momenta, strict=True):
            momentum.lerp_(matrix.grad, 0.07)
            update = _orthogonalised(matrix.grad.lerp(momentum, 0.93).flatten(1))
            matrix.mul_(1 - rate * _WEIGHT_DECAY).sub_(update.reshape(matrix.shape), alpha=rate)


def _orthogonalised(update: torch.Tensor) -> torch.Tensor:
    """By Newton-Schulz iteration."""
    update = update / (update.norm() + 1e-9)
    for _ in range(4):
        gram = update @ update.T
        update = 3.4445 * update + (2.0315 * gram @ gram - 4.775 * gram) @ update
    return update

"""The map's geometry: zoom and pan, drawing dots into an image, and the lasso."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from musrec_desktop.arrays import Flags, Floats

_MARGIN_PX = 36
_MAX_ZOOM = 200


@dataclass
class Viewport:
    scale: float = 1.0
    x: float = 0.0  # pixels from the view's centre to the map's
    y: float = 0.0

    def pixels(self, spots: Floats, width: int, height: int) -> Floats:
        x, y = (spots.T - np.float32(0.5)) * np.float32(self.scale)
        return np.stack(
            [
                x * (width - 2 * _MARGIN_PX) + (width / 2 + self.x),
                y * (height - 2 * _MARGIN_PX) + (height / 2 + self.y),
            ]
        ).T

    def pan(self, right: float, down: float) -> None:
        self.x, self.y = self.x + right, self.y + down

    def zoom(self, factor: float, x: float, y: float) -> None:
        """Zoom about the point that is (x, y) pixels from the view's centre."""
        factor = min(_MAX_ZOOM, max(0.8, self.scale * factor)) / self.scale
        self.scale = self.scale * factor
        self.x = x + (self.x - x) * factor
        self.y = y + (self.y - y) * factor


def dots(
    x: Floats, y: Floats, colours: NDArray[np.uint32], width: float, height: float, side: int
) -> NDArray[np.uint32]:
    """An image with a square of `side` pixels for each dot."""
    grid = np.zeros((int(height) + side + 1, int(width) + side + 1), np.uint32)
    corners = y.astype(np.intp) * grid.shape[1] + x.astype(np.intp)
    for down in range(side):
        for right in range(side):
            grid.ravel()[down * grid.shape[1] + right :][corners] = colours
    return grid


def inside(points: Floats, corners: NDArray[np.float64]) -> Flags:
    """Whether each point is inside the polygon, by the even-odd rule."""
    x, y = points.T
    odd = np.zeros(len(points), bool)
    outline = corners[:: 1 + len(corners) // 100].tolist()
    for (x0, y0), (x1, y1) in pairwise([*outline, outline[0]]):
        level = np.flatnonzero((y0 > y) != (y1 > y))
        odd[level] ^= x[level] < x0 + (x1 - x0) * (y[level] - y0) / (y1 - y0 or 1)
    return odd

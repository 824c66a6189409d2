"""SOAP: Adam, run along the principal axes of each layer's gradients."""

import numpy as np

from ohio_lab.bots.weights import MAX_WEIGHT

MOMENTUM, MEMORY = 0.95, 0.99
STEPS_BETWEEN_AXES = 40
WEIGHT_DECAY = 0.005
MOST_AXES = 200  # a table has more rows than this, and they keep their own axes


class Optimiser:
    """Updates one matrix in place."""

    def __init__(self, matrix: np.ndarray) -> None:
        self.matrix, self.steps = matrix, 0
        self.mean, self.square = np.zeros_like(matrix), np.zeros_like(matrix)
        sides = [side for side, size in enumerate(matrix.shape) if size <= MOST_AXES]
        self.spreads = {side: np.zeros((matrix.shape[side],) * 2) for side in sides}
        self.axes = {side: np.eye(matrix.shape[side], dtype=matrix.dtype) for side in sides}

    def step(self, gradient: np.ndarray, rate: float) -> None:
        for side, spread in self.spreads.items():
            lines = gradient.T if side else gradient
            spread += (1 - MEMORY) * (lines @ lines.T - spread)
        if self.steps % STEPS_BETWEEN_AXES == 0:
            self._turn_axes()
        self.steps += 1
        self.mean += (1 - MOMENTUM) * (gradient - self.mean)
        self.square += (1 - MEMORY) * (_along(self.axes, gradient) ** 2 - self.square)
        size = np.sqrt(self.square / (1 - MEMORY**self.steps)) + 1e-8
        back = {side: axes.T for side, axes in self.axes.items()}
        direction = _along(back, _along(self.axes, self.mean) / size)
        self.matrix *= 1 - rate * WEIGHT_DECAY
        self.matrix -= rate / (1 - MOMENTUM**self.steps) * direction
        np.clip(self.matrix, -MAX_WEIGHT, MAX_WEIGHT, out=self.matrix)

    def _turn_axes(self) -> None:
        kind = self.matrix.dtype
        axes = {side: np.linalg.eigh(s)[1].astype(kind) for side, s in self.spreads.items()}
        overlaps = {side: (self.axes[side].T @ new) ** 2 for side, new in axes.items()}
        self.square, self.axes = _along(overlaps, self.square), axes


def _along(axes: dict[int, np.ndarray], matrix: np.ndarray) -> np.ndarray:
    """Return a matrix in terms of new axes for its rows (side 0) and columns (side 1)."""
    for side, new in axes.items():
        matrix = matrix @ new if side else new.T @ matrix
    return matrix

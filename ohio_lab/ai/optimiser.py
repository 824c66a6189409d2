"""SOAP: Adam, run along the principal axes of each layer's gradients."""

import numpy as np

from ohio_lab.ai.weights import MAX_WEIGHT

MOMENTUM, MEMORY = 0.95, 0.99
STEPS_BETWEEN_AXES = 40
WEIGHT_DECAY = 0.005


class Optimiser:
    """Updates one matrix in place."""

    def __init__(self, matrix: np.ndarray) -> None:
        self.matrix, self.steps = matrix, 0
        self.mean, self.square = np.zeros_like(matrix), np.zeros_like(matrix)
        self.spreads = [np.zeros((size, size)) for size in matrix.shape]
        self.axes = [np.eye(size, dtype=matrix.dtype) for size in matrix.shape]

    def step(self, gradient: np.ndarray, rate: float) -> None:
        for spread, side in zip(self.spreads, (gradient, gradient.T), strict=True):
            spread += (1 - MEMORY) * (side @ side.T - spread)
        if self.steps % STEPS_BETWEEN_AXES == 0:
            self._turn_axes()
        self.steps += 1
        rows, columns = self.axes
        self.mean += (1 - MOMENTUM) * (gradient - self.mean)
        self.square += (1 - MEMORY) * ((rows.T @ gradient @ columns) ** 2 - self.square)
        size = np.sqrt(self.square / (1 - MEMORY**self.steps)) + 1e-8
        direction = rows @ (rows.T @ self.mean @ columns / size) @ columns.T
        self.matrix *= 1 - rate * WEIGHT_DECAY
        self.matrix -= rate / (1 - MOMENTUM**self.steps) * direction
        np.clip(self.matrix, -MAX_WEIGHT, MAX_WEIGHT, out=self.matrix)

    def _turn_axes(self) -> None:
        axes = [np.linalg.eigh(spread)[1].astype(self.matrix.dtype) for spread in self.spreads]
        rows, columns = ((new.T @ old) ** 2 for new, old in zip(axes, self.axes, strict=True))
        self.square, self.axes = rows @ self.square @ columns.T, axes

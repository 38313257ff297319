"""A network that can be trained by gradient descent: backpropagation, and Adam."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from swiftroll.engine.arrays import Floats
from swiftroll.engine.network import Architecture

MAX_GAIN = 10
"""An input that is faint at first may grow once the players get further."""
MEAN_RATE, SQUARE_RATE = 0.1, 0.001
"""How quickly Adam's two averages forget: the usual 1 − β₁ and 1 − β₂."""


class QNetwork:
    """ReLU layers. All weights lie in one vector, in the order that a champion's do."""

    def __init__(self, architecture: Architecture, weights: Floats, gains: Floats) -> None:
        """Each input is multiplied by its gain, so that a faint one is learned from as quickly."""
        self.architecture, self.weights, self.gains = architecture, weights, gains
        self.layers = self._layers_of(weights)

    def _layers_of(self, vector: Floats) -> list[tuple[Floats, Floats]]:
        """Views of each layer's (neurons, inputs) matrix and its (neurons, 1) biases."""
        return [(one[0, :, :-1], one[0, :, -1:]) for one in self.architecture.layers(vector[None])]

    @classmethod
    def random(cls, architecture: Architecture, rng: np.random.Generator) -> QNetwork:
        """A neuron with more inputs gets smaller weights, so that its sum starts out near 0."""
        layers = [rng.uniform(-1, 1, shape) / np.sqrt(shape[1]) for shape in architecture.shapes]
        gains = np.ones((architecture.sizes[0], 1), np.float32)
        return cls(architecture, np.concatenate(layers, axis=None, dtype=np.float32), gains)

    def plain_weights(self) -> Floats:
        """Those of the same network with no gains, as a champion has them."""
        weights = self.weights.copy()
        first_matrix, _ = self._layers_of(weights)[0]
        first_matrix *= self.gains.T
        return weights

    def forward(self, observations: Floats) -> list[Floats]:
        """Every layer's values, as (neurons, batch): the observations first, the Q-values last."""
        values = [observations * self.gains]
        for matrix, biases in self.layers[:-1]:
            values.append(np.maximum(matrix @ values[-1] + biases, 0))
        matrix, biases = self.layers[-1]
        return [*values, matrix @ values[-1] + biases]

    def q(self, observations: Floats) -> Floats:
        return self.forward(observations)[-1]

    def backward(self, values: list[Floats], slopes: Floats) -> Floats:
        """The loss's gradient for each weight, from its `slopes` along the outputs of `forward`."""
        gradient = np.empty_like(self.weights)
        for depth, (for_matrix, for_biases) in reversed(list(enumerate(self._layers_of(gradient)))):
            for_matrix[...] = slopes @ values[depth].T
            for_biases[...] = slopes.sum(axis=1, keepdims=True)
            if depth:
                # The chain rule. A neuron that was off passes nothing back.
                slopes = (self.layers[depth][0].T @ slopes) * (values[depth] > 0)
        return gradient


def gains_for(observations: Floats, one_hot: Sequence[range]) -> Floats:
    """What brings each of (inputs, batch) to a typical size of 1, but for one-hot inputs."""
    gains: Floats = 1 / np.maximum(np.sqrt((observations**2).mean(axis=1)), 1 / MAX_GAIN)
    for run in one_hot:
        gains[run] = 1
    return gains


@dataclass
class Adam:
    """Gradient descent that gives each weight a step of about the same size."""

    mean: Floats
    mean_square: Floats
    """This and `mean` are fading averages of the gradient."""
    steps: int = 0

    def step(self, weights: Floats, gradient: Floats, learning_rate: float) -> None:
        self.steps += 1
        # The tiny constant keeps both out of the smallest floats, which are very slow to work with.
        gradient = gradient + 1e-15
        self.mean += MEAN_RATE * (gradient - self.mean)
        self.mean_square += SQUARE_RATE * (gradient * gradient - self.mean_square)
        # Both began at 0, which makes them too small at first.
        mean = self.mean / (1 - (1 - MEAN_RATE) ** self.steps)
        mean_square = self.mean_square / (1 - (1 - SQUARE_RATE) ** self.steps)
        weights -= learning_rate * mean / (np.sqrt(mean_square) + 1e-8)

"""The Gaussian's recent past, as the window shows it."""

from collections import deque

import numpy as np

from swiftroll.engine.arrays import Floats
from swiftroll.engine.teaching import Blob, Cloud

from .gaussian import Gaussian

GENERATIONS = 30
WEIGHTS = 200
"""Only the first so many are remembered, so that a large network costs no more."""


class Trail:
    def __init__(self) -> None:
        self._blobs: deque[Blob] = deque(maxlen=GENERATIONS + 1)
        self._samples: Floats = np.empty(0)
        self._judged: tuple[Floats, Floats] | None = None

    def drawn(self, gaussian: Gaussian, samples: Floats) -> None:
        count, sigma = min(len(gaussian.mean), WEIGHTS), gaussian.sigma
        shape = gaussian.C[:count, :count] if gaussian.full else np.diag(gaussian.C[:count])
        self._blobs.append(Blob(gaussian.mean[:count].copy(), sigma**2 * shape, sigma))
        self._samples = samples[:, :count].copy()

    def judged(self, fitness: Floats) -> None:
        self._judged = self._samples, fitness

    def cloud(self) -> Cloud | None:
        """Along the two weights that have moved furthest."""
        if self._judged is None or self._judged[0] is self._samples:
            return None
        samples, fitness = self._judged
        pair = np.argsort(-abs(self._blobs[-1].mean - self._blobs[0].mean))[:2]
        trail = [
            Blob(mean[pair], covariance[np.ix_(pair, pair)], step_size)
            for mean, covariance, step_size in self._blobs
        ]
        return Cloud(pair.tolist(), samples[:, pair], fitness, trail)

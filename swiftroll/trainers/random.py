"""The baseline: new random networks in every generation, beside the best one so far."""

import numpy as np

from swiftroll.engine.arrays import Bools, Data, Floats
from swiftroll.engine.network import Networks
from swiftroll.engine.settings import Settings
from swiftroll.engine.trainer import Task, Trainer


class RandomSearch(Trainer):
    title = "random search"

    def __init__(self, settings: Settings, task: Task, rng: np.random.Generator) -> None:
        super().__init__(settings, task, rng)
        self.best = self.weights = task.network.draw(rng, 0, task.architecture.weight_count)

    def propose(self) -> Networks:
        self.weights = self.task.network.draw(self.rng, self.task.population, self.best.shape[1])
        if self.task.population > 1:
            self.weights[: len(self.best)] = self.best
        return Networks(self.task.architecture, self.weights)

    def learn(self, scores: Floats) -> None:
        self.best = self.weights[[scores.argmax()]]

    def state(self) -> Data:
        return {"best": self.best}

    def restore(self, state: Data) -> None:
        self.best = state["best"].reshape(1, self.best.shape[1])

    def veterans(self) -> Bools:
        return np.arange(self.task.population) < len(self.best)

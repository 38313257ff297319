"""The baseline: new random networks in every generation, beside an elite of one."""

import numpy as np

from swiftroll.engine.arrays import Bools, Data, Floats
from swiftroll.engine.network import Networks
from swiftroll.engine.policy import Policy
from swiftroll.engine.settings import Settings
from swiftroll.engine.trainer import Task, Trainer


class RandomSearch(Trainer):
    title = "random search"

    def __init__(self, settings: Settings, task: Task, rng: np.random.Generator) -> None:
        super().__init__(settings, task, rng)
        self.weights = task.network.draw(rng, 0, task.architecture.weight_count)
        self.elite = self.weights
        """(1, weights): the fittest network of the last generation. Empty before the first."""

    def start_from(self, policy: Policy) -> None:
        self.elite = self.task.weights_of(policy)[None]

    def propose(self) -> Networks:
        self.weights = self.task.network.draw(self.rng, self.task.population, self.elite.shape[1])
        if self.task.population > 1:
            self.weights[: len(self.elite)] = self.elite
        return Networks(self.task.architecture, self.weights)

    def learn(self, fitness: Floats) -> None:
        self.elite = self.weights[[fitness.argmax()]]

    def state(self) -> Data:
        return {"best": self.elite}

    def restore(self, state: Data) -> None:
        self.elite = state["best"].reshape(1, self.elite.shape[1])

    def veterans(self) -> Bools:
        return np.arange(self.task.population) < len(self.elite)

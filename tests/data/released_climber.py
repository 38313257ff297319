from swiftroll import Settings, Trainer, setting
from swiftroll.engine.network import Networks


class ClimberOptions(Settings):
    noise: float = setting(0.3, "How far each try strays from the best network.", 0, 3)


class Climber(Trainer):
    Options = ClimberOptions

    def __init__(self, settings, task, rng):
        super().__init__(settings, task, rng)
        self.best = task.network.draw(rng, task.architecture.weight_count)

    def propose(self):
        shape = (self.task.population, len(self.best))
        self.tries = self.best + self.rng.normal(0, self.settings.noise, shape)
        self.tries[0] = self.best
        return Networks(self.task.architecture, self.tries)

    def learn(self, scores):
        self.best = self.tries[scores.argmax()]

    def state(self):
        return {"best": self.best}

    def restore(self, state):
        self.best = state["best"]

"""The loop of generations: the trainer proposes, the population plays, the trainer learns."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from swiftroll.engine.game import Command
from swiftroll.engine.playing import courses
from swiftroll.engine.playing.episode import Results
from swiftroll.engine.policy import Policy
from swiftroll.engine.runs.config import Config
from swiftroll.engine.runs.evaluation import Cores, Evaluation
from swiftroll.engine.runs.history import Generation, Snapshot
from swiftroll.engine.trainer import LearnsAsItPlays, challengers_of, colours_of, families_of


@dataclass(frozen=True)
class Trained:
    """A generation that has been learned from, and whose best are yet to be validated."""

    row: Generation
    snapshot: Snapshot
    challengers: Policy
    colours: NDArray[np.uint8]


class Training:
    """It never hears of the champion, so it need not wait for one to be chosen."""

    def __init__(self, config: Config, start: Snapshot | None, bests: list[float]) -> None:
        """`bests` is the best score of each generation up to `start`."""
        self.config = config = start.config if start else config
        rng = courses.trainer_rng(config.general.seed)
        self.trainer = config.trainer_type(config.trainer_settings, config.task, rng)
        if start:
            self.trainer.restore(start.trainer)
            rng.bit_generator.state = start.rng
        self.generation = start.generation + 1 if start else 1
        """The one in play, or about to begin. They are counted from 1."""
        self.evaluation: Evaluation | None = None
        """None between two generations."""
        self.edited: dict[str, Any] = {}
        """The settings that changed as this generation began."""
        self.commands: list[tuple[int, int, Command]] = []
        self._bests = bests

    def begin(self, config: Config, cores: Cores, course_count: int | None) -> Evaluation:
        """Start the next generation under these settings."""
        self.edited, self.commands = self.config.changes_to(config), []
        self.config, trainer, general = config, self.trainer, config.general
        trainer.settings, trainer.task = config.trainer_settings, config.task
        seeds = courses.training_courses(
            general.seed,
            self.generation if general.fresh_courses else 0,
            course_count or self._course_count(),
        )
        learn = trainer.experience if isinstance(trainer, LearnsAsItPlays) else None
        self.evaluation = Evaluation(config.setup, trainer.propose(), seeds, learn, cores)
        return self.evaluation

    def _course_count(self) -> int:
        """Weak players are told apart on few courses. Strong ones need many."""
        fewest, most = self.config.general.courses[0], self.config.general.courses[-1]
        strength = courses.strength(self._bests, self.config.setup.ceiling)
        return fewest + round((most - fewest) * strength)

    def command(self, course: int, command: Command) -> None:
        """Let a person act on the generation in play, on the record."""
        assert self.evaluation
        episode = self.evaluation.episode
        episode.command(course, command)
        self.commands.append((episode.frame, course, command))

    def end(self, results: Results) -> Trained:
        """Let the trainer learn from each player's fitness."""
        assert self.evaluation
        trainer, played = self.trainer, self.evaluation
        colours, families = colours_of(trainer), families_of(trainer)
        scores, fitness = results.scores.mean(axis=1), results.fitness.mean(axis=1)
        # The champion is chosen by its score. Fitness only parts those who score alike.
        ranking = np.lexsort((-fitness, -scores))[: self.config.general.challengers]
        trainer.learn(fitness)
        challengers, wearing = challengers_of(trainer, played.policy, ranking)
        row = Generation(
            generation=self.generation,
            best=float(scores.max()),
            median=float(np.median(scores)),
            mean=float(scores.mean()),
            unseen=0,
            champion=0,
            courses=len(played.seeds),
            steps=results.steps,
            families=families,
            edit=self.edited,
            commands=self.commands,
        )
        rng = dict(trainer.rng.bit_generator.state)
        snapshot = Snapshot(self.generation, self.config, rng, trainer.state(), None)
        self._bests.append(row.best)
        self.generation, self.evaluation = self.generation + 1, None
        return Trained(row, snapshot, challengers, colours[wearing])

"""Chooses the champion: the best player yet on the unseen courses."""

from dataclasses import replace

import numpy as np

from swiftroll.engine.runs.champion import Champion
from swiftroll.engine.runs.config import Config
from swiftroll.engine.runs.evaluation import Cores
from swiftroll.engine.runs.training import Trained
from swiftroll.engine.runs.validation import Validation

REMEMBERED = 200


class ChampionSelection:
    """Ask it for a defence or a challenge, then `advance` it until it is no longer `busy`."""

    def __init__(self, champion: Champion | None) -> None:
        self.champion = champion
        self.unseen = 0.0
        """The score of the best challenger in the last challenge."""
        self._defence: Validation | None = None
        self._challenge: tuple[Validation, Trained] | None = None
        self._known: dict[bytes, float] = {}
        """Recent challengers' scores. An elite challenges again and again, with the same result."""

    @property
    def busy(self) -> bool:
        return bool(self._validations())

    @property
    def is_away(self) -> bool:
        """All that is left to do is with the workers."""
        return all(validation.is_away for validation in self._validations()[:1])

    def _validations(self) -> list[Validation]:
        return [*filter(None, [self._defence, self._challenge and self._challenge[0]])]

    def defend(self, config: Config, cores: Cores) -> None:
        """Score the champion again, because its score was earned in another game."""
        assert self.champion
        self._known = {}
        self._defence = Validation(config, self.champion.policy, cores, {})

    def challenge(self, trained: Trained, cores: Cores) -> None:
        config, champion = trained.snapshot.config, self.champion
        # A champion from before the first generation earned its score in another run.
        other_courses = "unseen_courses" in trained.row.edit or trained.row.generation == 1
        if champion and (champion.setup != config.exam or other_courses or config.judges):
            self.defend(config, cores)
        self._known = dict(list(self._known.items())[-REMEMBERED:])
        self._challenge = Validation(config, trained.challengers, cores, self._known), trained

    def advance(self, seconds: float) -> None:
        validation = self._validations()[0]
        if not validation.over:
            validation.advance(seconds)
        if not validation.over:
            return
        if validation is self._defence:
            assert self.champion
            setup, score, self._defence = validation.setup, float(validation.means()[0]), None
            self.champion = replace(self.champion, setup=setup, score=score, code=setup.code)
        elif self._challenge:
            self._crown(*self._challenge)
            self._challenge = None

    def _crown(self, validation: Validation, trained: Trained) -> None:
        means = validation.means()
        winner = int(means.argmax())
        self.unseen = float(means[winner])
        # A tie goes to the newcomer, which has come through more selection.
        if self.champion is None or self.unseen >= self.champion.score:
            self.champion = Champion(
                validation.setup,
                validation.policy.select(np.array([winner])),
                tuple(trained.colours[winner].tolist()),
                trained.snapshot.config.general.trainer,
                trained.row.generation,
                self.unseen,
                validation.setup.code,
            )

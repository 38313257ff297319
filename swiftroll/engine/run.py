"""A run joins a game and a trainer. The caller owns the loop, and advances it a frame at a time."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from swiftroll.engine import courses
from swiftroll.engine.arrays import Data, Floats
from swiftroll.engine.champion import Champion
from swiftroll.engine.config import Config
from swiftroll.engine.episode import Episode
from swiftroll.engine.figures import figure
from swiftroll.engine.game import Command
from swiftroll.engine.heat import Heat
from swiftroll.engine.history import Generation
from swiftroll.engine.policy import Policy
from swiftroll.engine.trial import Trial
from swiftroll.engine.workers import Workers
from swiftroll.errors import UserError


@dataclass(frozen=True)
class Snapshot:
    """A run between two generations: all that it takes to carry on exactly."""

    generation: int
    config: Config
    rng: Data
    trainer: Data
    champion: Champion | None


@dataclass
class _Judging:
    """A generation that has been played, and waits for its trials."""

    row: Generation
    snapshot: Snapshot
    colours: NDArray[np.uint8]
    trials: list[Trial]
    """The challengers', then the champion's own if the rules have changed since it won."""


class Run:
    """Training never waits on the champion, so one generation is judged while the next plays.

    A generation enters `history` only once it is judged. `record` is an earlier history of the
    same run: up to `start` it is taken as it is, and beyond it its edits and commands are replayed.
    """

    def __init__(
        self,
        config: Config,
        *,
        start: Snapshot | None = None,
        record: Sequence[Generation] = (),
        workers: Workers | None = None,
    ) -> None:
        self.config = start.config if start else config
        self.workers = workers
        self.trainer = self.config.trainer_type(
            self.config.trainer_settings, self.config.task, courses.trainer_rng(config.general.seed)
        )
        if start:
            self.trainer.restore(start.trainer)
            self.trainer.rng.bit_generator.state = start.rng
        self.snapshot = start
        """The state after the last generation in `history`."""
        self.generation = start.generation + 1 if start else 1
        """The one in play, counted from 1."""
        self.record = list(record)
        self.history = self.record[: self.generation - 1]
        self.pending: dict[str, Any] = {}
        """Edits that wait for the next generation."""
        self.on_generation: Callable[[], None] = lambda: None
        self.notices: list[str] = []
        """What the user should be told. Whoever tells them clears it."""
        self._bests = [row.best for row in self.history]
        self._heat: Heat | None = None
        self._judging: _Judging | None = None
        self.edited: dict[str, Any] = {}
        self.commands: list[tuple[int, int, Command]] = []
        self._script: deque[tuple[int, int, Command]] = deque()
        self._retrial: Trial | None = None
        """The champion's, if the game's code is not the one in which it won."""
        if self.champion and self.champion.code != self.config.setup.code:
            self._retrial = self._trial_of(self.champion.policy)

    @property
    def champion(self) -> Champion | None:
        return self.snapshot.champion if self.snapshot else None

    @property
    def heat(self) -> Heat:
        """The generation in play. Asking for it begins it, with the edits made until then."""
        if self._heat is None:
            self._heat = self._begin()
        return self._heat

    @property
    def episode(self) -> Episode:
        return self.heat.episode

    @property
    def judging(self) -> bool:
        return self._judging is not None or self._retrial is not None

    @property
    def replaying(self) -> bool:
        return self.generation <= len(self.record)

    @property
    def upcoming(self) -> Config:
        """The settings once every edit has applied, recorded or pending."""
        edits: dict[str, Any] = {}
        for row in self.record[self.generation - 1 :]:
            edits |= row.edit
        return self.config.changed(edits | self.pending)

    def step(self) -> None:
        """Do one frame's work, on whatever is most urgent."""
        judging = self._judging
        if self._retrial or (judging and any(one.local or one.over for one in judging.trials)):
            self.judge()
        else:
            self.play()

    def play(self) -> None:
        """Advance the generation in play. Once that is over, move on to the next."""
        episode = self.heat.episode
        if episode.living:
            while self._script and self._script[0][0] <= episode.frame:
                self.command(*self._script.popleft()[1:])
            episode.step()
        elif self.judging:
            self.judge()
        elif results := self.heat.collect():
            self._end(*results)

    def judge(self) -> None:
        """Advance the choice of the champion."""
        if self._retrial:
            if not self._retrial.over:
                return self._retrial.step()
            self._score_again(self._retrial)
        elif judging := self._judging:
            for trial in judging.trials:
                if not trial.over:
                    return trial.step()
            self._crown(judging)

    def run_to(self, generations: float, stop: Callable[[], bool] = lambda: False) -> None:
        """Step until `history` is this long, or `stop` says so."""
        while (self._retrial or len(self.history) < generations) and not stop():
            if self.generation > generations:
                self.judge()
            else:
                self.step()

    def edit(self, changes: dict[str, Any]) -> dict[str, Any]:
        """Change settings from the next generation on. Returns those that really differ."""
        before = self.upcoming
        changes = before.changes_to(before.changed(changes))
        if stuck := before.needs_restart(changes):
            raise UserError(f"{', '.join(stuck)} cannot change in a run that has begun.")
        self._refuse_late_plan(before.changed(changes), changes)
        self.pending |= changes
        return changes

    def _refuse_late_plan(self, config: Config, changes: dict[str, Any]) -> None:
        general = config.general
        earliest = max(self.generation + (self._heat is not None), len(self.record) + 1)
        planned = "change_at" in changes or changes.get("change")
        if planned and 0 < general.change_at < earliest:
            raise UserError(
                f"change_at is {general.change_at}, which is past, so the change would never "
                f"apply. Set change_at to {earliest} or later."
            )

    def command(self, course: int, command: Command) -> None:
        """Let a person act on the game in play, on the record."""
        self.episode.game.command(course, command)
        self.commands.append((self.episode.frame, course, command))

    def _begin(self) -> Heat:
        if self.replaying:
            past = self.record[self.generation - 1]
            changes, self._script = past.edit, deque(past.commands)
        else:
            changes, self.pending, self._script = self.pending, {}, deque()
            edited = self.config.changed(changes)
            if self.generation == edited.general.change_at:
                changes = edited.planned_change | changes
        config = self.config.changed(changes)
        self.edited, self.commands = self.config.changes_to(config), []
        self.config = config
        self.trainer.settings, self.trainer.task = config.trainer_settings, config.task
        general = config.general
        seeds = courses.training_courses(
            general.seed, self.generation if general.fresh_courses else 0, self._course_count()
        )
        return Heat(config.setup, self.trainer.propose(), seeds, self.trainer, self.workers)

    def _course_count(self) -> int:
        """Weak players are told apart on few courses. Strong ones need many."""
        if self.replaying:
            return self.record[self.generation - 1].courses
        fewest, most = self.config.general.courses[0], self.config.general.courses[-1]
        strength = courses.strength(self._bests, self.config.setup.ceiling)
        return fewest + round((most - fewest) * strength)

    def _trial_of(self, policy: Policy) -> Trial:
        general = self.config.general
        seeds = courses.unseen_courses(general.seed, general.unseen_courses)
        return Trial(self.config.setup.for_exam(), policy, seeds, self.workers)

    def _score_again(self, trial: Trial) -> None:
        assert self.snapshot and self.champion
        before, score = self.champion, float(trial.means()[0])
        champion = replace(before, score=score, code=trial.setup.code)
        self.snapshot, self._retrial = replace(self.snapshot, champion=champion), None
        if before.code or score != before.score:
            self.notices.append(
                "The game's code has changed since the champion won, so it has been scored again: "
                f"{figure(score)}, where it had {figure(before.score)}."
            )

    def _end(self, scores: Floats, steps: int) -> None:
        heat, trainer, general = self.heat, self.trainer, self.config.general
        colours, families = trainer.colours(), trainer.families()
        trainer.learn(scores)
        ranking = np.argsort(-scores, kind="stable")[: general.challengers]
        challengers, wearing = trainer.challengers(heat.policy, ranking)
        trials = [self._trial_of(challengers)]
        exam = trials[0].setup
        if self.champion and (self.champion.setup != exam or "unseen_courses" in self.edited):
            trials.append(self._trial_of(self.champion.policy))
        row = Generation(
            generation=self.generation,
            best=float(scores.max()),
            median=float(np.median(scores)),
            mean=float(scores.mean()),
            unseen=0,
            champion=0,
            courses=len(heat.episode.seeds),
            steps=steps,
            families=families,
            edit=self.edited,
            commands=self.commands,
        )
        rng = dict(trainer.rng.bit_generator.state)
        snapshot = Snapshot(self.generation, self.config, rng, trainer.state(), self.champion)
        self._judging = _Judging(row, snapshot, colours[wearing], trials)
        self._bests.append(row.best)
        self.generation += 1
        self._heat = None

    def _crown(self, judging: _Judging) -> None:
        trial, snapshot = judging.trials[0], judging.snapshot
        means, champion = trial.means(), snapshot.champion
        if champion and len(judging.trials) > 1:
            score = float(judging.trials[1].means()[0])
            champion = replace(champion, setup=trial.setup, score=score)
        winner = int(means.argmax())
        unseen = float(means[winner])
        # A tie goes to the newcomer, which has come through more selection.
        if champion is None or unseen >= champion.score:
            champion = Champion(
                trial.setup,
                trial.policy.select(np.array([winner])),
                tuple(judging.colours[winner].tolist()),
                snapshot.config.general.trainer,
                snapshot.generation,
                unseen,
                trial.setup.code,
            )
        self.history.append(replace(judging.row, unseen=unseen, champion=champion.score))
        self.snapshot = replace(snapshot, champion=champion)
        self._judging = None
        self.on_generation()

"""A run joins training, the choice of a champion and a replay. The caller owns the loop."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from swiftroll.engine.figures import figure
from swiftroll.engine.game import Command
from swiftroll.engine.playing.episode import SLICE, Episode
from swiftroll.engine.runs.champion import Champion
from swiftroll.engine.runs.config import Config
from swiftroll.engine.runs.evaluation import Cores, Evaluation
from swiftroll.engine.runs.history import Generation, Snapshot
from swiftroll.engine.runs.replay import Replay
from swiftroll.engine.runs.rivalry import Rivalry
from swiftroll.engine.runs.selection import ChampionSelection
from swiftroll.engine.runs.training import Trained, Training
from swiftroll.engine.trainer import StartsFrom, Trainer
from swiftroll.errors import UserError


class Run:
    """One generation may be validated while the next plays. It enters `history` after that.

    `record` is an earlier history of the same run: up to `start` it is taken as it is, and beyond
    it its edits and commands are replayed. An `ancestor` is the champion that a run with no `start`
    breeds from, and that holds the title until it is beaten.
    """

    def __init__(
        self,
        config: Config,
        *,
        start: Snapshot | None = None,
        record: Sequence[Generation] = (),
        ancestor: Champion | None = None,
    ) -> None:
        self.replay = Replay(record)
        self.history = self.record[: start.generation if start else 0]
        self.training = Training(config, start, [row.best for row in self.history])
        self.selection = ChampionSelection(start.champion if start else ancestor)
        if ancestor and not start:
            assert isinstance(self.trainer, StartsFrom)
            self.trainer.start_from(ancestor.policy)
        so_far = start.rivalry if start else None
        self.rivalry = Rivalry(config, so_far) if config.setup.sides else None
        self.snapshot = start
        """The state after the last generation in `history`."""
        self.cores = Cores()
        self.pending: dict[str, Any] = {}
        """Edits that wait for the next generation."""
        self.on_generation: Callable[[], None] = lambda: None
        self.notices: list[str] = []
        """What the user should be told. Whoever tells them clears it."""
        self._trained: Trained | None = None
        self._stale_score = bool(self.champion and self.champion.code != self.config.setup.code)

    @property
    def config(self) -> Config:
        return self.training.config

    @property
    def trainer(self) -> Trainer:
        return self.training.trainer

    @property
    def generation(self) -> int:
        return self.training.generation

    @property
    def record(self) -> list[Generation]:
        return self.replay.record

    @property
    def champion(self) -> Champion | None:
        return self.snapshot.champion if self.snapshot else None

    @property
    def validating(self) -> bool:
        return self._stale_score or self.selection.busy or bool(self.rivalry and self.rivalry.busy)

    @property
    def is_waiting(self) -> bool:
        """In a two-sided game, the next generation's opponents depend on the one before."""
        return bool(self.rivalry) and self.validating and not self.training.evaluation

    @property
    def replaying(self) -> bool:
        return self.replay.covers(self.generation)

    @property
    def upcoming(self) -> Config:
        """The settings once every edit has applied, recorded or pending."""
        return self.config.changed(self.replay.edits_from(self.generation) | self.pending)

    # Stepping

    def begin(self) -> Evaluation:
        """The generation in play. If there is none, the next begins, with the edits made so far."""
        if self.training.evaluation:
            return self.training.evaluation
        while self.is_waiting:
            self.validate()
        if past := self.replay.begin(self.generation):
            changes = past.edit
        else:
            changes, self.pending = self.pending, {}
            changes = self.config.changed(changes).plan.get(self.generation, {}) | changes
        config = self._seated(self.config.changed(changes))
        return self.training.begin(config, self.cores, past.courses if past else None)

    def _seated(self, config: Config) -> Config:
        return self.rivalry.seated(config, self.selection.champion) if self.rivalry else config

    def play_frame(self) -> None:
        """Play one frame for someone to look at."""
        if (episode := self._ready_episode()).living:
            episode.step()

    def play(self, frames: float = math.inf, seconds: float = SLICE) -> None:
        """Play on unwatched. Once the generation is over, move on towards the next."""
        if self.is_waiting:
            self.validate(seconds)
        elif (episode := self._ready_episode()).living:
            episode.advance(min(frames, self.replay.frames_until_command(episode.frame)), seconds)
        elif self.validating:
            self.validate(seconds)
        elif results := self.begin().collect():
            self._trained = self.training.end(results)
            self.selection.challenge(self._trained, self.cores)

    def validate(self, seconds: float = SLICE) -> None:
        """Advance the choice of the champion."""
        selection = self.selection
        if self._stale_score and not selection.busy:
            assert self.snapshot
            selection.defend(self._seated(self.snapshot.config), self.cores)
        rivalry, trained = self.rivalry, self._trained
        if selection.busy:
            selection.advance(seconds)
            if not selection.busy and rivalry and trained and selection.champion:
                generation = trained.row.generation
                rivalry.begin(trained.snapshot.config, generation, selection.champion, self.cores)
        elif rivalry and rivalry.busy:
            rivalry.advance(seconds)
        else:
            return
        if not (selection.busy or (rivalry and rivalry.busy)):
            self._conclude()

    def step(self) -> None:
        """Do a slice of work on whatever is most urgent."""
        if self._stale_score or (self.selection.busy and not self.selection.is_away):
            self.validate()
        else:
            self.play()

    def run_to(self, generations: float, stop: Callable[[], bool] = lambda: False) -> None:
        """Step until `history` is this long, or `stop` says so."""
        while (self._stale_score or len(self.history) < generations) and not stop():
            if self.generation > generations:
                self.validate()
            else:
                self.step()

    def _ready_episode(self) -> Episode:
        episode = self.begin().episode
        for course, command in self.replay.commands_due(episode.frame) if episode.living else ():
            self.training.command(course, command)
        return episode

    def _conclude(self) -> None:
        before, champion = self.champion, self.selection.champion
        assert champion
        if trained := self._trained:
            unseen, self._trained = self.selection.unseen, None
            self.history.append(replace(trained.row, unseen=unseen, champion=champion.score))
            rivalry = self.rivalry.state if self.rivalry else None
            self.snapshot = replace(trained.snapshot, champion=champion, rivalry=rivalry)
            self.on_generation()
            return
        assert self.snapshot and before
        self.snapshot, self._stale_score = replace(self.snapshot, champion=champion), False
        if before.code or champion.score != before.score:
            self.notices.append(
                "The game's code has changed since the champion won, so it has been scored again: "
                f"{figure(champion.score)}, where it had {figure(before.score)}."
            )

    # From outside

    def edit(self, changes: dict[str, Any]) -> dict[str, Any]:
        """Change settings from the next generation on. Returns those that really differ."""
        before = self.upcoming
        after = before.changed(changes)
        changes = before.changes_to(after)
        if stuck := before.needs_restart(changes):
            raise UserError(f"{', '.join(stuck)} cannot change in a run that has begun.")
        earliest = max(self.generation + bool(self.training.evaluation), len(self.record) + 1)
        planned = "change_at" in changes or changes.get("change")
        if planned and 0 < after.general.change_at < earliest:
            raise UserError(
                f"change_at is {after.general.change_at}, which is past, so the change would never "
                f"apply. Set change_at to {earliest} or later."
            )
        for when, edit in after.plan.items() if "schedule" in changes else ():
            if when < earliest and edit != before.plan.get(when):
                raise UserError(
                    f"schedule changes generation {when}, which is past, so that would never "
                    f"apply. The earliest that can still change is {earliest}."
                )
        if changes:
            after.check_plan(earliest)
        self.pending |= changes
        return changes

    def command(self, course: int, command: Command) -> None:
        """Let a person act on the game in play, on the record."""
        self.begin()
        self.training.command(course, command)

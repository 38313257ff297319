"""A run on stage: the live one, or the same run replayed from a past generation."""

import math
from collections.abc import Callable
from time import perf_counter

from swiftroll.engine.game import Command
from swiftroll.engine.runs.run import Run
from swiftroll.engine.trainer import colours_of, veterans_of
from swiftroll.store.archive import Archive, differs_from_record
from swiftroll.ui.activities.base import Activity, Banner, Context, new_scene
from swiftroll.ui.activities.playback import Playback

VERDICT_SECONDS = 2.5
JUDGING_SHARE = 0.85
"""Of the time at full speed. The rest keeps the stage moving."""


def _playback_of(run: Run) -> Playback:
    episode = run.begin().episode
    return Playback(
        episode, colours_of(run.trainer), veterans_of(run.trainer), run.training.commands
    )


class Training(Activity):
    def __init__(self, context: Context, run: Run, generation: int = 0) -> None:
        """Hurries to `generation`, which is by default the first that is not on the record."""
        super().__init__(context, _playback_of(run))
        self.run = run
        self.generation = run.generation
        self._hurry_from = run.generation
        self._hurry_to = generation or len(run.record) + 1
        self._ended_at: float | None = None

    @property
    def hurrying(self) -> bool:
        return self.generation < self._hurry_to

    def skip(self) -> None:
        if not self.hurrying:
            self._hurry_from, self._hurry_to = self.generation, self.generation + 1

    def play_frame(self) -> None:
        self.run.play_frame()

    def command(self, command: Command) -> None:
        if not self.run.replaying:
            self.run.command(self.playback.course, command)

    def advance(self, seconds: float, deadline: float) -> None:
        if self.speed == math.inf:
            now = perf_counter()
            self.spare_time(now + JUDGING_SHARE * (deadline - now))
        super().advance(seconds, deadline)

    def spare_time(self, deadline: float) -> None:
        while self.run.validating:
            self.run.validate(deadline - perf_counter())
            if perf_counter() > deadline:
                break

    def wrap_up(self) -> bool:
        if self._ended_at is None:
            self._ended_at = self.playback.age
        held = self.playback.age - self._ended_at
        leisurely = not self.hurrying and self.context.speed_control.speed in ("1×", "Auto")
        if leisurely and held < VERDICT_SECONDS and super().banner():
            return False
        self.run.play(seconds=0.002)
        if self.run.generation != self.generation:
            self._open_generation()
        return True

    def _open_generation(self) -> None:
        last, self.playback = self.playback, _playback_of(self.run)
        self.generation, self._ended_at = self.run.generation, None
        if self.playback.episode.setup != last.episode.setup:
            self.scene = new_scene(self.playback.episode.setup)
            self.manual = None
        if self.scene.opponent and last.followed and last.focus < len(self.playback.colours):
            self.playback.follow(last.focus)

    def banner(self) -> Banner | None:
        if not (self.hurrying and self.run.replaying):
            return super().banner()
        steps = [row.steps for row in self.run.record[self._hurry_from - 1 : self._hurry_to - 1]]
        done = sum(steps[: self.generation - self._hurry_from]) + self.playback.episode.steps
        return Banner(f"Replaying to generation {self._hurry_to:,}", (), min(done / sum(steps), 1))


class Past(Training):
    """Replays from the nearest checkpoint, and checks each generation against the record."""

    def __init__(
        self, context: Context, archive: Archive, generation: int, caught_up: Callable[[], None]
    ) -> None:
        super().__init__(context, archive.rewind(generation - 1), generation)
        self.target = generation
        self.differs = False
        self._caught_up = caught_up
        self.run.on_generation = self._check

    @property
    def watched(self) -> int:
        return min(max(self.generation, self.target), len(self.run.record))

    @property
    def person_playing(self) -> bool:
        return False

    def _check(self) -> None:
        done = len(self.run.history)
        if differs_from_record(self.run) and not self.differs:
            self.differs = True
            self.context.messages.complain(
                f"Generation {done} came out differently from its record, so this is not quite "
                "what happened. Runs repeat exactly only on the same machine and install."
            )
        if done == len(self.run.record):
            self._caught_up()

"""A run on stage: the live one, or the same run replayed from a past generation."""

import math
from collections.abc import Callable
from dataclasses import replace
from time import perf_counter

from swiftroll.engine.figures import figure
from swiftroll.engine.game import Command
from swiftroll.engine.playing.workers import cores
from swiftroll.engine.runs.champion import Champion
from swiftroll.engine.runs.evaluation import Cores
from swiftroll.engine.runs.run import Run
from swiftroll.engine.teaching import ShowsBreeding, ShowsUpdates
from swiftroll.engine.trainer import (
    Ancestry,
    HasPlot,
    ancestry_of,
    colours_of,
    families_of,
    veterans_of,
)
from swiftroll.store import bests
from swiftroll.store.archive import Archive, differs_from_record
from swiftroll.ui.activities import warm_up
from swiftroll.ui.activities.base import COUNTDOWN_SECONDS, Activity, new_scene
from swiftroll.ui.activities.context import Context
from swiftroll.ui.activities.playback import Playback
from swiftroll.ui.activities.views import Banner, LineageView, PopulationView, Tile

VERDICT_SECONDS = 2.5
VALIDATION_SHARE = 0.85
"""Of the time at full speed. The rest keeps the stage moving."""


def _begin_generation(run: Run) -> Playback:
    episode = run.begin().episode
    return Playback(
        episode, colours_of(run.trainer), veterans_of(run.trainer), run.training.commands
    )


class Training(Activity):
    def __init__(self, context: Context, run: Run, generation: int = 0) -> None:
        """Hurries to `generation`, which is by default the first that is not on the record."""
        run.cores = Cores(cores(), watched=True)
        super().__init__(context, _begin_generation(run))
        self.run = run
        self.generation = run.generation
        """The one on stage."""
        self.is_last = False
        """No new generation is to begin after this one."""
        self._families = families_of(run.trainer)
        self._ancestry: tuple[int, Ancestry | None] = (-1, None)
        self._hurry_from = run.generation
        self._hurry_to = generation or len(run.record) + 1
        self._ended_at: float | None = None
        self._score_lines: tuple[str, ...] = ()
        tours = {"Breeding": ShowsBreeding, "Q-update": ShowsUpdates}
        self._tour_label = next(
            (name for name in tours if isinstance(run.trainer, tours[name])), ""
        )

    @property
    def hurrying(self) -> bool:
        return self.generation < self._hurry_to

    @property
    def champion(self) -> Champion | None:
        return self.run.champion

    @property
    def has_stopped(self) -> bool:
        """Its last generation is over and validated."""
        return self.run.generation != self.generation and not self.run.validating

    def skip(self) -> None:
        if not self.hurrying:
            self._hurry_from, self._hurry_to = self.generation, self.generation + 1

    def play_frame(self) -> None:
        self.run.play_frame()

    def play_unwatched(self, frames: int, seconds: float) -> None:
        self.run.play(frames, seconds)

    def is_warmed_up(self) -> bool:
        if self.playback.episode.learns:
            return warm_up.is_ready_to_learn(self.run.config)
        return super().is_warmed_up()

    def command(self, command: Command) -> None:
        if not self.run.replaying:
            self.run.command(self.playback.course, command)

    def advance(self, seconds: float, deadline: float) -> None:
        if self._is_counting_down and not self.context.speed_control.paused:
            self.playback.age += seconds
            self.context.player_input.take()
        if self.speed == math.inf:
            now = perf_counter()
            self.spare_time(now + VALIDATION_SHARE * (deadline - now))
        super().advance(seconds, deadline)

    def spare_time(self, deadline: float) -> None:
        self.is_warmed_up()  # Asking starts the compiler, long before it is needed.
        if warm_up.is_ready(self.run.config.exam, self.playback.episode.policy):
            while self.run.validating:
                self.run.validate(deadline - perf_counter())
                if perf_counter() > deadline:
                    break

    def wrap_up(self) -> bool:
        run = self.run
        if self._ended_at is None:
            self._ended_at = self.playback.age
            self._note_best()
        held = self.playback.age - self._ended_at
        leisurely = not self.hurrying and self.context.speed_control.speed in ("1×", "Auto")
        if leisurely and held < VERDICT_SECONDS and super().banner():
            return False
        if run.generation == self.generation:
            run.play(seconds=0.002)
        if run.generation != self.generation:
            if self.is_last and not run.replaying:
                return False
            if run.is_waiting:
                run.validate(0.002)
                return True
            self._open_generation()
        return True

    def _note_best(self) -> None:
        episode = self.playback.episode
        points = self.scene.points(episode.game, self.playback.crowd())
        if points is not None and self.person_playing and not self.run.replaying:
            best = bests.enter(episode.setup, points, max, "as the opponent")
            self._score_lines = (f"Score: {figure(points)}", f"Personal best: {figure(best)}")

    @property
    def _is_counting_down(self) -> bool:
        """A person gets a moment to take aim, unless they have sped the game up."""
        playback, is_slow = self.playback, self.context.speed_control.speed == "1×"
        is_early = playback.age < COUNTDOWN_SECONDS and not playback.episode.frame
        return is_early and is_slow and not self.hurrying and self.person_playing

    @property
    def speed(self) -> float:
        return 0 if self._is_counting_down else super().speed

    def _open_generation(self) -> None:
        self._score_lines = ()
        last, self.playback = self.playback, _begin_generation(self.run)
        self.generation, self._ended_at = self.run.generation, None
        self._families, self._ancestry = families_of(self.run.trainer), (-1, None)
        if self.playback.episode.setup != last.episode.setup:
            self.scene = new_scene(self.playback.episode.setup)
            self.manual = None
        if self.scene.opponent and last.followed and last.focus < len(self.playback.colours):
            self.playback.follow(last.focus)

    def banner(self) -> Banner | None:
        if self._is_counting_down:
            return self.countdown(self.scene.hint)
        if not (self.hurrying and self.run.replaying):
            verdict = super().banner()
            return verdict and verdict._replace(lines=self._score_lines)
        steps = [row.steps for row in self.run.record[self._hurry_from - 1 : self._hurry_to - 1]]
        done = sum(steps[: self.generation - self._hurry_from]) + self.playback.episode.steps
        return Banner(f"Replaying to generation {self._hurry_to:,}", (), min(done / sum(steps), 1))

    def population_view(self) -> PopulationView:
        run = self.run
        return PopulationView(
            counters=[Tile(("Generation",), f"{max(self.generation, len(run.history)):,}")],
            champion_score=run.champion.score if run.champion else None,
            next_label="Next gen",
            trainer=run.trainer.title or run.config.general.trainer,
            lineage=self._lineage() if self._families else None,
            plot=run.trainer.plot() if isinstance(run.trainer, HasPlot) else None,
            league=run.rivalry.league if run.rivalry else None,
            tour_label=self._tour_label,
        )

    def _lineage(self) -> LineageView:
        run, playback, player = self.run, self.playback, self.playback.focus
        # Once a generation is over, the trainer speaks of the next.
        if self._ancestry[0] != player and run.generation == self.generation:
            self._ancestry = player, ancestry_of(run.trainer, player)
        return LineageView(
            identity=playback.identity,
            families=self._families,
            family_word=getattr(run.trainer, "family_word", "line of descent"),
            history=run.history,
            player_name=self.scene.player_name(player),
            colour=tuple(playback.colours[player].tolist()),
            veteran=bool(playback.veterans[player]),
            ancestry=self._ancestry[1],
        )


class Past(Training):
    """Replays from the nearest checkpoint, and checks each generation against the record."""

    def __init__(
        self,
        context: Context,
        archive: Archive,
        generation: int,
        replayed: Callable[[int], None],
    ) -> None:
        """`replayed` hears the number of each generation that has been played again."""
        super().__init__(context, archive.rewind(generation - 1), generation)
        self.target = generation
        self.differs = False
        champion, code = self.run.champion, self.run.config.setup.code
        self._other_code = bool(champion and champion.code not in ("", code))
        self._replayed = replayed
        self.run.on_generation = self._check

    @property
    def watched(self) -> int:
        return min(max(self.generation, self.target), len(self.run.record))

    @property
    def person_playing(self) -> bool:
        return False

    def population_view(self) -> PopulationView:
        counter = Tile(("Generation, as it was", "Replay"), f"{self.generation:,}")
        return replace(super().population_view(), counters=[counter], rewound_to=self.watched)

    def _check(self) -> None:
        done = len(self.run.history)
        if differs_from_record(self.run) and not self.differs:
            self.differs = True
            cause = (
                "The game's code has changed since."
                if self._other_code
                else "Runs repeat exactly only with the same game's code, machine and install."
            )
            self.context.messages.complain(
                f"Generation {done} came out differently from its record, so this is not quite "
                f"what happened. {cause}"
            )
        self._replayed(done)

"""A look at the algorithm itself: the last breeding step by step, or one Q-update at a time."""

import numpy as np

from swiftroll.engine.teaching import Birth, Breeding, Cloud, Diary, ShowsBreeding, ShowsUpdates
from swiftroll.errors import UserError
from swiftroll.ui.activities.training import Training
from swiftroll.ui.activities.views import BreedingView, UpdateView

BREEDING_STEPS = ("Rank", "Keep", "Choose", "Cross", "Mutate", "Replace")
CLOUD_STEPS = ("Sample", "Rank", "Move", "Reshape", "So far")
EXAMPLES = 40
"""Children among whom the first to show is chosen."""
MAX_WAIT = 3000
"""Frames that one press may play, in search of an update."""


class BreedingTour:
    """Training waits while there is something to look at."""

    def __init__(self, training: Training) -> None:
        self._training = training
        self._story: Breeding | Cloud | None = None
        self._birth: Birth | None = None
        self.step = self._child = 0
        self.keep_up()

    @property
    def holds_training(self) -> bool:
        return self._story is not None

    @property
    def _steps(self) -> tuple[str, ...]:
        return CLOUD_STEPS if isinstance(self._story, Cloud) else BREEDING_STEPS

    def keep_up(self) -> None:
        """Hurry on until a generation has been bred."""
        training, trainer = self._training, self._training.run.trainer
        if self._story or training.hurrying or not isinstance(trainer, ShowsBreeding):
            return
        is_current = training.generation == training.run.generation
        self._story = story = trainer.last_breeding() if is_current else None
        if story is None:
            training.skip()
        elif isinstance(story, Breeding):
            births = map(story.birth, story.children[:EXAMPLES])
            self._child, self._birth = max(enumerate(births), key=lambda one: _interest(one[1]))

    def go_to(self, step: int) -> None:
        self.step = min(max(step, 0), len(self._steps) - 1)

    def other_child(self, step: int) -> None:
        if isinstance(story := self._story, Breeding):
            self._child = (self._child + step) % len(story.children)
            self._birth = story.birth(story.children[self._child])

    def next_generation(self) -> None:
        self._story = self._birth = None
        self._training.skip()

    def view(self) -> BreedingView:
        story, playback = self._story, self._training.playback
        child = story.children[self._child] if isinstance(story, Breeding) else 0
        return BreedingView(
            (playback.identity, story is None, self.step, child),
            self._training.generation,
            self._steps,
            self.step,
            story,
            child,
            self._birth,
            playback.colours,
            playback.veterans,
        )


def _interest(birth: Birth) -> tuple[int, ...]:
    """The first child shown is one to whom as much as possible happened."""
    new_genes = int(np.isnan(birth.crossed).sum())
    return bool(len(birth.mutated)), new_genes, bool(birth.from_second.any())


class UpdateTour:
    """It follows the player in focus, on the course that is on stage."""

    holds_training = False

    def __init__(self, training: Training, trainer: ShowsUpdates) -> None:
        self._training, self._trainer = training, trainer
        self._diary = trainer.diary = Diary(training.playback.focus, training.playback.course)

    def keep_up(self) -> None:
        diary, playback = self._diary, self._training.playback
        if (diary.player, diary.course) != (playback.focus, playback.course):
            diary.player, diary.course, diary.choice = playback.focus, playback.course, None

    def next_update(self) -> None:
        training, shown = self._training, self._diary.latest
        for _ in range(MAX_WAIT):
            if training.finished:
                return training.skip()
            self.keep_up()
            training.step()
            if self._diary.latest is not shown:
                return None

    def close(self) -> None:
        self._trainer.diary = None

    def view(self) -> UpdateView:
        return UpdateView(self._diary.latest, self._training.scene.player_name(self._diary.player))


def tour_of(training: Training) -> BreedingTour | UpdateTour:
    trainer = training.run.trainer
    if isinstance(trainer, ShowsUpdates):
        return UpdateTour(training, trainer)
    if isinstance(trainer, ShowsBreeding):
        return BreedingTour(training)
    raise UserError("This trainer neither breeds nor fills a table. T chooses one that does.")

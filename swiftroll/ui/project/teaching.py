"""A lesson under way: the step that it is at, and its control, which trains on the side."""

from time import perf_counter

from swiftroll.config.lesson import Lesson
from swiftroll.config.resolve import canonical, entries_of
from swiftroll.config.source import Source
from swiftroll.engine.runs.run import Run
from swiftroll.ui.activities import warm_up
from swiftroll.ui.activities.views import GuideView, Pinned


class Teaching:
    def __init__(self, source: Source, lesson: Lesson) -> None:
        self.lesson, self.step = lesson, 0
        changes = entries_of(lesson.control, f"{source.label}, lesson.control")
        config = source.with_overrides(changes).load(window=True)
        named = entries_of({lesson.slider: ""}, f"{source.label}, lesson.slider")
        self.slider = next(iter(canonical(named, config.specs))) if lesson.slider else None
        self.control = Run(config) if changes else None

    def work(self, deadline: float) -> None:
        run, last = self.control, self.lesson.generations
        while run and len(run.history) < last and (seconds := deadline - perf_counter()) > 0:
            episode = run.begin().episode
            ready = warm_up.is_ready(run.config.exam, episode.policy)
            if not ready or (episode.learns and not warm_up.is_ready_to_learn(run.config)):
                return
            if run.validating:
                run.validate(seconds)
            else:
                run.play(seconds=seconds)

    def turn(self, steps: int) -> None:
        self.step = min(max(self.step + steps, 0), len(self.lesson.steps) - 1)

    def curves(self) -> list[Pinned]:
        lesson = self.lesson
        if self.control is None:
            return []
        return [Pinned(lesson.control_name, self.control.history, lesson.curve)]

    def view(self) -> GuideView:
        lesson = self.lesson
        text, count = lesson.steps[self.step], len(lesson.steps)
        return GuideView(lesson.title, lesson.question, text, self.step, count, self.slider)

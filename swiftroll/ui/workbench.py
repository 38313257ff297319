"""The window's state: the open run, and starting, editing and rewinding it. Nothing here draws."""

import math
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import Any, cast

from swiftroll.config.resolve import entries_of
from swiftroll.config.source import Source, find
from swiftroll.engine.campaign import Campaign, campaign_of
from swiftroll.engine.plain.game import World
from swiftroll.engine.playing.setup import GameSetup
from swiftroll.engine.runs.champion import Champion
from swiftroll.engine.runs.config import Config
from swiftroll.store.archive import is_run
from swiftroll.store.files import WriteError
from swiftroll.store.opening import open_run, source_of
from swiftroll.store.preferences import Preferences
from swiftroll.store.saved_run import SavedRun
from swiftroll.store.starting import misfit
from swiftroll.ui.activities.director import Director
from swiftroll.ui.activities.holding import Holding
from swiftroll.ui.activities.messages import in_brief
from swiftroll.ui.activities.tours import BreedingTour, UpdateTour
from swiftroll.ui.activities.training import Past, Training
from swiftroll.ui.activities.views import Banner, GuideView, WindowView
from swiftroll.ui.activities.watching import Watching
from swiftroll.ui.project.editor import Save
from swiftroll.ui.project.introduction import introduction
from swiftroll.ui.project.project import Project
from swiftroll.ui.project.reloader import NewCode, in_registry
from swiftroll.ui.project.shelf import Shelf


class Workbench(Director):
    def __init__(self, log: Callable[[str], None] | None = None) -> None:
        super().__init__()
        self.project: Project | None = None
        self.loading: Banner | None = None
        """What to show while work takes long."""
        self.shelf, self.preferences = Shelf(), Preferences.load()
        self._log = log
        self._music: str | None = None

    @property
    def _rewound_to(self) -> int | None:
        return self.base.watched if isinstance(self.base, Past) else None

    def view(self) -> WindowView:
        project, tour, run = self.project, self.tour, None
        if project:
            pinned = self.shelf.curves(self.setup.full_name, project.saved.path)
            run = project.view(self._rewound_to, pinned)
        return WindowView(
            stage=self.activity.view(),
            population=self.base.population_view(),
            run=run,
            blinding=self.blinding.view() if self.blinding else None,
            speed="1×" if self.playing else self.speed_control.speed,
            paused=self.speed_control.paused,
            guide=self._guide(),
            breeding=tour.view() if isinstance(tour, BreedingTour) else None,
            update=tour.view() if isinstance(tour, UpdateTour) else None,
            pinned=frozenset(self.shelf.pins),
        )

    @property
    def setup(self) -> GameSetup:
        return self.base.playback.episode.setup

    def _guide(self) -> GuideView | None:
        if self.project and self.project.teaching:
            return self.project.teaching.view()
        is_new = self.project and self.setup.name not in self.preferences.introduced
        return introduction(self.setup) if is_new else None

    def toggle_introduction(self) -> None:
        self.preferences.introduced ^= {self.setup.name}
        self.preferences.save()

    def turn_lesson(self, steps: int) -> None:
        if self.project and self.project.teaching:
            self.project.teaching.turn(steps)

    def advance(self, seconds: float, deadline: float) -> None:
        """Take up saved files, and play `seconds` of the activity, at most until `deadline`."""
        if project := self.project:
            self._reload_game(project)
            if save := project.editor.poll():
                self._take_up(project, save)
            for notices, tell in (
                (project.saved.notices, self.messages.complain),
                (project.saved.run.notices, self.messages.say),
            ):
                if notices:
                    tell(" ".join(notices))
                    notices.clear()
        if self.base.failure:
            return
        music = self.base.run.config.general.music if isinstance(self.base, Training) else ""
        if music != self._music:
            self._music = music
            self.context.sound.set_music(music)
        if self.blinding:
            now = perf_counter()
            self.blinding.work(deadline if self.speed_control.paused else (now + deadline) / 2)
        if self.project and self.project.teaching:
            self.project.teaching.work((perf_counter() + deadline) / 2)
        if self.tour:
            self.tour.keep_up()
        try:
            if not (self.tour and self.tour.holds_training):
                self.activity.advance(seconds, deadline)
        except WriteError as error:
            self.speed_control.paused = True
            raise WriteError(f"{error} Training is paused, and the last save is whole.") from None

    @property
    def flat_out(self) -> bool:
        is_held = self.base.failure or (self.tour and self.tour.holds_training)
        return not is_held and self.activity.speed == math.inf

    # Runs

    def adopt(self, saved: SavedRun, source: Source) -> None:
        """Put a run on stage, once the one before it is safely saved."""
        loading = self.loading
        try:
            self._announce(saved.run.config.setup)
            project = Project(self.context, saved, source)
            self.close()
        except BaseException:
            self.loading = loading
            saved.close()
            raise
        saved.run.trainer.log = self._log
        if left := self.project:
            self.shelf.leave(left.saved.archive, left.editor.source)
        self.project = project
        self._stage(project.live)
        if project.live.scene.opponent and project.live.person_playing:
            self.speed_control.speed = "1×"
        self.hold_out()
        self.messages.clear()
        self._say(_unless_compiled(saved.run.config.setup))

    def hold_out(self) -> bool:
        project = self.project
        if not (project and self.base is project.live) or project.live.hurrying:
            return False
        setup = project.saved.run.upcoming.setup
        if campaign_of(setup.kind, setup.rules) is None:
            return False
        new = cast(Callable[[], Campaign], partial(campaign_of, setup.kind, setup.rules))
        self._play(Holding(self.context, project.live, new, project.saved.edit))
        return True

    def _announce(self, setup: GameSetup) -> None:
        kept = ("Compiled code is kept, so the next time is quicker.",)
        self.loading = (
            Banner(f"Compiling {setup.title}…", kept)
            if setup.is_compiled
            else Banner(f"Working on {setup.title}…")
        )

    def _say(self, *sentences: str) -> None:
        if text := " ".join(filter(None, sentences)):
            self.messages.say(text)

    def watch(self, champion: Champion, course: int) -> None:
        self._announce(champion.setup)
        self._stage(Watching(self.context, champion, course))
        self.speed_control.speed = "1×"

    def close(self) -> None:
        if self.project:
            self.project.saved.save()
            self.project.saved.close()

    def start(self, source: Source, ancestor: Champion | None = None) -> None:
        """A new run, with the latest good save of the game's file."""
        code = self._waiting_code
        with in_registry(code.module, keep=True) if code else nullcontext():
            config = source.load(window=True)
            ancestor = ancestor if ancestor and not misfit(ancestor, config) else None
            saved = SavedRun.create(config, None, source.name, ancestor)
            borrowed = source.path is not None and is_run(source.path.parent)
            self.switch(saved, source_of(saved) if borrowed else source)

    def open(self, folder: Path) -> None:
        if not self.project or folder.resolve() != self.project.saved.path.resolve():
            self.switch(*open_run(folder))

    def switch(self, saved: SavedRun, source: Source) -> None:
        left = self.project.saved if self.project else None
        was_opponent = self.base.scene.opponent
        self.adopt(saved, source)
        if was_opponent and not self.base.person_playing:
            self.speed_control.speed = "Auto"
        if left and left.run.history:
            self._say(
                f"The run before is saved in {left.path}. Runs opens it again.",
                _unless_compiled(saved.run.config.setup),
            )

    def _stage(self, activity: Training | Watching) -> None:
        self._clear_stage()
        self.base = activity
        self.speed_control.paused = False
        if brain := activity.playback.brain():
            brain.explain(None)  # If that has to compile, let it be now and not while drawing.

    def restart(self, changes: dict[str, Any] | None = None) -> None:
        """A new run with the settings as they are now, from the same champion if it still fits."""
        if self.lineup and not changes:
            self.lineup.again()
        elif self.project:
            source, code = self.project.editor.source, self._waiting_code
            if code and code.misfit:
                source = self._for_new_code(self._unpinned_source(), code)
            ancestor = None if code and code.misfit else self.project.saved.archive.ancestor
            self.start(source.with_overrides(entries_of(changes or {}, "Tune")), ancestor)
        elif isinstance(self.base, Watching):
            self.watch(self.base.champion, self.base.course)

    def switch_trainer(self, name: str) -> None:
        self.start(self._unpinned_source().with_overrides(entries_of({"trainer": name}, "Trainer")))

    def _unpinned_source(self) -> Source:
        """Not a run's own config, which pins everything, such as a population for one trainer."""
        source = self.project.editor.source if self.project else None
        if source and not (source.path and is_run(source.path.parent)):
            return source
        return find(self.setup.full_name)

    # The game's own file

    @property
    def _waiting_code(self) -> NewCode | None:
        return self.project.reloader.waiting if self.project and self.project.reloader else None

    def _for_new_code(self, source: Source, code: NewCode) -> Source:
        """The same trainer and seed, without the edits of rules that the new code refuses."""
        assert self.project
        general = self.project.saved.run.config.general
        kept = tuple(entry for entry in source.overrides if entry.key not in code.refused)
        same = entries_of({"trainer": general.trainer, "seed": general.seed}, "The run")
        return replace(source, overrides=kept).with_overrides(same)

    def _reload_game(self, project: Project) -> None:
        """Try out a new save, and go over to it once the generation in play is through."""
        reloader, live = project.reloader, project.live
        if reloader is None:
            return
        name = reloader.path.name
        if code := reloader.poll():
            self.messages.clear()
            live.is_last = not code.misfit
            if code.misfit:
                text = f"{name} needs a new population. {code.misfit}"
                self.messages.offer(text, "Restart", self.restart)
            else:
                self._say(f"From generation {live.generation + 1}: the new {name}. N skips there.")
        code = reloader.waiting
        if code and not code.misfit and (live.failure or live.has_stopped):
            paused = self.speed_control.paused and not live.failure
            project.take_up(code)
            project.saved.run.trainer.log = self._log
            self._announce(project.saved.run.config.setup)
            self._stage(project.live)
            self.speed_control.paused = paused
            self._say(
                f"Generation {project.live.generation} plays the new {name}.",
                _unless_compiled(project.saved.run.config.setup),
            )

    def halt(self, error: Exception) -> bool:
        """Stop a game whose own file has failed, until that is saved again. False for any other."""
        project = self.project
        if (
            not (project and project.reloader)
            or self.base.failure
            or isinstance(error, MemoryError)
        ):
            return False
        failure = (
            f"{project.reloader.explain(error)}\nTraining is paused, and the last save is whole. "
            f"It goes on once {project.reloader.path.name} is mended."
        )
        project.live.halt(failure)
        self._clear_stage()
        self.base = project.live
        self.speed_control.paused = True
        self.messages.complain(failure)
        project.saved.save()
        return True

    # Settings

    def edit(self, changes: dict[str, Any]) -> None:
        """Apply from the next generation, branch off if that is in the past, or offer a restart."""
        project = self.project
        if project is None or self._offer_restart(project.config(self._rewound_to), changes):
            return
        if isinstance(self.base, Past):
            self._fork(project, self.base.watched, changes)
        else:
            project.editor.remember(self._apply(project, changes))

    def _take_up(self, project: Project, save: Save) -> None:
        """As `edit`, for a saved file. What needs a restart does not hold up the rest."""
        past = self.base if isinstance(self.base, Past) and not save.own else None
        config = project.config(past.watched if past else None)
        same = [key for key, value in save.changes.items() if config.values.get(key) == value]
        project.editor.settle(same)
        changes = {key: value for key, value in save.changes.items() if key not in same}
        self.messages.clear()
        stuck = self._offer_restart(config, changes)
        living = {key: value for key, value in changes.items() if key not in stuck}
        if living and past:
            self._fork(project, past.watched, living)
        elif living:
            self._apply(project, living)
        elif not stuck:
            where = f"After generation {past.watched} the" if past else "The"
            self.messages.say(f"{where} run already has {in_brief(save.changes)}.")

    def _offer_restart(self, config: Config, changes: dict[str, Any]) -> list[str]:
        """Returns the keys that need one."""
        if stuck := config.needs_restart(changes):
            needed = {key: changes[key] for key in stuck}
            text = f"{in_brief(needed)} needs a new population."
            self.messages.offer(text, "Restart", lambda: self.restart(needed))
        return stuck

    def _apply(self, project: Project, changes: dict[str, Any]) -> dict[str, Any]:
        if applied := project.saved.edit(changes):
            self.messages.say(f"From generation {project.live.generation + 1}: {in_brief(applied)}")
        project.editor.settle(changes)
        return applied

    def _fork(self, project: Project, generation: int, changes: dict[str, Any]) -> None:
        overrides = entries_of(changes, "Tune")
        branch = SavedRun.fork(project.saved.archive, generation, None, overrides)
        self.adopt(branch, source_of(branch))
        assert self.project
        project.editor.settle(changes)
        self.project.editor.follow(project.editor)
        self.project.teaching = project.teaching
        self.messages.say(
            f"A new run branches off after generation {generation}, with {in_brief(changes)}. "
            f"The original is whole in {project.saved.path}."
        )

    def save_yaml(self) -> None:
        if self.project:
            self.messages.say(f"Saved to {self.project.editor.save()}")

    def rewind(self, generation: int) -> None:
        """Watch a past generation. One that is not yet on the record means the live run."""
        if not (project := self.project):
            return
        self._require_working_game()
        generation, last = max(generation, 1), len(project.saved.archive.record.rows)
        if generation > last:
            self._stage(project.live)
            return
        old_code = generation <= project.old_code_until
        last = project.old_code_until if old_code else last

        def replayed(done: int) -> None:
            if self.base is not past or done != last:
                return
            if old_code:
                self.messages.clear()
                self.rewind(last + 1)  # From there on, the replay is exact again.
                return
            self._stage(project.live)
            if not past.differs and not self.messages.complaining:
                self.messages.say("The replay matched the record. This is the live run again.")

        past = Past(self.context, project.saved.archive, generation, replayed)
        self._stage(past)
        if old_code:
            past.differs = True
            project.saved.notices.clear()  # A checkpoint with other inputs' names is not damaged.
            self.messages.complain(
                f"The game's code has changed after generation {last}. This replay uses the new "
                "code, so it is not quite what happened."
            )


def _unless_compiled(setup: GameSetup) -> str:
    """Why a plain game is not compiled. Empty for any other."""
    return setup.how_it_runs if issubclass(setup.kind, World) and not setup.is_compiled else ""

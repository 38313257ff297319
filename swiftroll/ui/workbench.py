"""The window's state, and all that a person can do with it. Nothing here draws."""

import math
from collections.abc import Callable
from pathlib import Path
from time import perf_counter
from typing import Any

from swiftroll.config.resolve import entries_of
from swiftroll.config.source import Source, find
from swiftroll.config.writer import describe
from swiftroll.engine.runs.champion import Champion
from swiftroll.engine.runs.config import Config
from swiftroll.errors import UserError
from swiftroll.store import champions
from swiftroll.store.archive import is_run
from swiftroll.store.files import WriteError
from swiftroll.store.opening import open_run, source_of
from swiftroll.store.saved_run import SavedRun
from swiftroll.ui.activities.base import Activity, Context
from swiftroll.ui.activities.blinding import Blinding
from swiftroll.ui.activities.playing import Playing, Race, among_ghosts, takeover
from swiftroll.ui.activities.training import Past, Training
from swiftroll.ui.activities.watching import Watching
from swiftroll.ui.project.editor import Editor, Save


class Project:
    """An open run."""

    def __init__(self, context: Context, saved: SavedRun, source: Source) -> None:
        self.saved = saved
        self.editor = Editor(saved, source)
        self.live = Training(context, saved.run)


class Workbench:
    base: Training | Watching
    """What is on stage unless a person is playing."""

    def __init__(self, log: Callable[[str], None] | None = None) -> None:
        self.context = Context()
        self.speed_control, self.messages = self.context.speed_control, self.context.messages
        self.project: Project | None = None
        self.playing: Playing | None = None
        self.blinding: Blinding | None = None
        self._log = log
        self._music: str | None = None

    @property
    def activity(self) -> Activity:
        return self.playing or self.base

    @property
    def config(self) -> Config | None:
        """The settings that an edit would change."""
        if isinstance(self.base, Past) and self.project:
            return self.project.saved.archive.config_after(self.base.watched)
        return self.project.saved.run.upcoming if self.project else None

    def advance(self, seconds: float, deadline: float) -> None:
        if self.project:
            if save := self.project.editor.poll():
                self._take_up(self.project, save)
            if notices := self.project.saved.notices:
                self.messages.complain(" ".join(notices))
                notices.clear()
        music = self.base.run.config.general.music if isinstance(self.base, Training) else ""
        if music != self._music:
            self._music = music
            self.context.sound.set_music(music)
        if self.blinding:
            now = perf_counter()
            self.blinding.work(deadline if self.speed_control.paused else (now + deadline) / 2)
        try:
            self.activity.advance(seconds, deadline)
        except WriteError as error:
            self.speed_control.paused = True
            raise WriteError(f"{error} Training is paused, and the last save is whole.") from None

    @property
    def flat_out(self) -> bool:
        return self.activity.speed == math.inf

    # Runs

    def adopt(self, saved: SavedRun, source: Source) -> None:
        """Put a run on stage, once the one before it is safely saved."""
        try:
            project = Project(self.context, saved, source)
            self.close()
        except BaseException:
            saved.close()
            raise
        saved.run.trainer.log = self._log
        self.project = project
        self._stage(project.live)
        if project.live.scene.opponent:
            self.speed_control.speed = (
                "1×" if project.live.person_playing else self.speed_control.speed
            )

    def watch(self, champion: Champion, course: int) -> None:
        self._stage(Watching(self.context, champion, course))
        self.speed_control.speed = "1×"

    def close(self) -> None:
        if self.project:
            self.project.saved.save()
            self.project.saved.close()

    def start(self, source: Source) -> None:
        saved = SavedRun.create(source.load(window=True), None, source.name)
        borrowed = source.path is not None and is_run(source.path.parent)
        self._switch(saved, source_of(saved) if borrowed else source)

    def open(self, folder: Path) -> None:
        if not self.project or folder.resolve() != self.project.saved.path.resolve():
            self._switch(*open_run(folder))

    def _switch(self, saved: SavedRun, source: Source) -> None:
        left = self.project.saved if self.project else None
        was_opponent = self.base.scene.opponent
        self.adopt(saved, source)
        if was_opponent and not self.base.person_playing:
            self.speed_control.speed = "Auto"
        self.messages.clear()
        if left and left.run.history:
            self.messages.say(f"The run before is saved in {left.path}. Runs opens it again.")

    def _stage(self, activity: Training | Watching) -> None:
        self.base, self.playing, self.blinding = activity, None, None
        self.speed_control.paused = False

    def restart(self, changes: dict[str, Any] | None = None) -> None:
        """A new run with the settings as they are now."""
        if self.project:
            self.start(self.project.editor.source.with_overrides(entries_of(changes or {}, "Tune")))
        elif isinstance(self.base, Watching):
            self.watch(self.base.champion, self.base.course)

    def switch_trainer(self, name: str) -> None:
        source = self.project.editor.source if self.project else None
        if source is None or (source.path and is_run(source.path.parent)):
            # A run's own config pins everything, such as a population that suits one trainer only.
            setup = self.base.playback.episode.setup
            argument = (
                f":{getattr(setup.rules, setup.traits.argument)}" if setup.traits.argument else ""
            )
            source = find(setup.name + argument)
        self.start(source.with_overrides(entries_of({"trainer": name}, "Trainer")))

    # Settings

    def edit(self, changes: dict[str, Any]) -> None:
        """Apply from the next generation, branch off if that is in the past, or offer a restart."""
        project, config = self.project, self.config
        if project is None or config is None or self._offer_restart(config, changes):
            return
        if isinstance(self.base, Past):
            self._fork(project, self.base.watched, changes)
        else:
            project.editor.remember(self._apply(project, changes))

    def _take_up(self, project: Project, save: Save) -> None:
        """As `edit`, for a saved file. What needs a restart does not hold up the rest."""
        past = self.base if isinstance(self.base, Past) and not save.own else None
        config = self.config if past else project.saved.run.upcoming
        assert config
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
            self.messages.say(f"{where} run already has {describe(save.changes)}.")

    def _offer_restart(self, config: Config, changes: dict[str, Any]) -> list[str]:
        """Returns the keys that need one."""
        if stuck := config.needs_restart(changes):
            needed = {key: changes[key] for key in stuck}
            text = f"{describe(needed)} needs a new population."
            self.messages.offer(text, "Restart", lambda: self.restart(needed))
        return stuck

    def _apply(self, project: Project, changes: dict[str, Any]) -> dict[str, Any]:
        if applied := project.saved.edit(changes):
            self.messages.say(f"From generation {project.live.generation + 1}: {describe(applied)}")
        project.editor.settle(changes)
        return applied

    def _fork(self, project: Project, generation: int, changes: dict[str, Any]) -> None:
        overrides = entries_of(changes, "Tune")
        branch = SavedRun.fork(project.saved.archive, generation, None, overrides)
        self.adopt(branch, source_of(branch))
        assert self.project
        project.editor.settle(changes)
        self.project.editor.follow(project.editor)
        self.messages.say(
            f"A new run branches off after generation {generation}, with {describe(changes)}. "
            f"The original is whole in {project.saved.path}."
        )

    def save_yaml(self) -> None:
        if self.project:
            self.messages.say(f"Saved to {self.project.editor.save()}")

    def rewind(self, generation: int) -> None:
        """Watch a past generation. One that is not yet on the record means the live run."""
        if not self.project:
            return
        saved, live = self.project.saved, self.project.live
        if generation > len(saved.archive.record.rows):
            self._stage(live)
            return

        def caught_up() -> None:
            if self.base is past:
                self._stage(live)
                if not past.differs and not self.messages.complaining:
                    self.messages.say("The replay matched the record. This is the live run again.")

        past = Past(self.context, saved.archive, max(generation, 1), caught_up)
        self._stage(past)

    # Playing and looking

    def toggle_manual(self) -> None:
        base = self.base
        if self.playing:
            self.playing = None
        elif not base.scene.opponent:
            if isinstance(base, Training):
                self._play(
                    Playing(self.context, among_ghosts(base.playback, base.run.begin().policy))
                )
            else:
                self.race()
        elif isinstance(base, Past):
            raise UserError("The past cannot be played. Press End for the live run.")
        else:
            base.manual = not base.person_playing
            self.speed_control.speed, self.speed_control.paused = (
                "1×" if base.manual else self.speed_control.speed,
                False,
            )
            self.messages.say(base.scene.hint if base.manual else "The computer has taken over.")

    def take_over(self) -> None:
        playback = self.base.playback
        if self.playing or self.base.scene.opponent:
            self.toggle_manual()
        elif not playback.rewind or not playback.focus_alive:
            raise UserError("There is nobody to take over from here. M plays from the start.")
        else:
            self._play(Playing(self.context, takeover(playback)))

    def race(self) -> None:
        if isinstance(self.playing, Race):
            self.playing = None
            return
        base, playback = self.base, self.base.playback
        champion = base.champion if isinstance(base, Watching) else base.run.champion
        if champion is None and champions.shipped(playback.episode.setup.name):
            champion = champions.load(champions.shipped(playback.episode.setup.name) or "")
            self.messages.say("This run has no champion yet, so you race the one that ships.")
        if champion is None:
            raise UserError("There is no champion to race until the first generation is validated.")
        course = playback.episode.seeds[playback.course]
        self._play(Race(self.context, champion, course, opponent=base.scene.opponent))

    def _play(self, playing: Playing) -> None:
        self.playing, self.speed_control.paused = playing, False

    def toggle_pause(self) -> None:
        self.speed_control.paused = not self.speed_control.paused

    def set_speed(self, speed: str) -> None:
        self.speed_control.speed, self.speed_control.paused = speed, False

    def step(self, frames: int) -> None:
        """Pause, and move a frame on or back."""
        activity = self.activity
        playback = activity.playback
        self.speed_control.paused = True
        if frames < 0 or playback.scrubbed:
            playback.scrub_to(playback.visible.frame + frames)
        elif activity.finished:
            activity.skip()
        else:
            activity.step()
            playback.find_leader()

    def blind(self, sense: int) -> None:
        """Take a sense away from the followed player, or give it back."""
        playback = self.activity.playback
        inputs = (self.blinding.inputs if self.blinding else frozenset()) ^ {sense}
        row = playback.visible.row_of(playback.focus)
        self.blinding = Blinding(playback, row, inputs) if inputs and row is not None else None

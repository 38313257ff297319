"""What every activity shares: playing its episode at the chosen speed, within the frame's time."""

import math
from abc import ABC, abstractmethod
from time import perf_counter
from typing import Any, ClassVar

import numpy as np

from swiftroll import registry
from swiftroll.engine.game import Command, Game
from swiftroll.engine.playing.setup import GameSetup
from swiftroll.engine.policy import frozen
from swiftroll.engine.scene import Canvas, Scene, Sketchable, View
from swiftroll.ui.activities import warm_up
from swiftroll.ui.activities.context import Context
from swiftroll.ui.activities.playback import Playback
from swiftroll.ui.activities.views import Banner, Racer, SketchView, StageView, Tile

ATTENTIVE_UP_TO = 2
"""Above this speed, sounds would be a blur and nobody can aim."""
NEARLY_ONE = 0.999
COUNTDOWN_SECONDS = 2.1


def new_scene(setup: GameSetup) -> Scene[Any]:
    return registry.scene(setup.name)(setup.sample)


class BlankScene(Scene[Any]):
    """Stands in for the scene of a game whose code has failed."""

    def __init__(self, size: tuple[float, float]) -> None:
        self.size = size

    def draw(self, canvas: Canvas, game: Game, view: View) -> None:
        pass


class Activity(ABC):
    racing: ClassVar[bool] = False

    def __init__(self, context: Context, playback: Playback) -> None:
        self.context = context
        self.playback = playback
        self.scene = new_scene(playback.episode.setup)
        self.manual: bool | None = None
        """Whether the person has taken the opposing side, once they have chosen."""
        self.failure: str | None = None
        """The error in the game's own code that has stopped it."""
        self._frames_due = 0.0

    @abstractmethod
    def play_frame(self) -> None:
        """Play one frame of the episode, for someone to look at."""

    def play_unwatched(self, frames: int, seconds: float) -> None:
        """Play up to this many frames by the fast path."""
        self.playback.episode.advance(frames, seconds)

    def is_warmed_up(self) -> bool:
        """Whether `play_unwatched` has nothing left to compile."""
        return warm_up.is_ready(self.playback.episode.setup, self.playback.episode.policy)

    def wrap_up(self) -> bool:
        """Do a little of what follows an episode. False if there is nothing to do for now."""
        return False

    def spare_time(self, deadline: float) -> None:  # noqa: B027
        """Work that is not on stage."""

    def skip(self) -> None:  # noqa: B027
        """Move on to the next generation or course."""

    def banner(self) -> Banner | None:
        verdict = self.scene.verdict(self.playback.visible.game, self.playback.crowd())
        return Banner(verdict) if verdict else None

    def countdown(self, hint: str) -> Banner | None:
        left = COUNTDOWN_SECONDS - self.playback.age
        return Banner(str(math.ceil(3 * left / COUNTDOWN_SECONDS)), (hint,)) if left > 0 else None

    def command(self, command: Command) -> None:
        episode, course = self.playback.episode, self.playback.course
        episode.command(course, command)
        self.playback.commands.append((episode.frame, course, command))

    def in_focus(self) -> Racer | None:
        """A copy of that player, which learns no more. None once it has been dropped."""
        episode, focus = self.playback.visible, self.playback.focus
        if (row := episode.row_of(focus)) is None:
            return None
        alone = frozen(episode.policy).select(np.array([row]))
        return Racer(self.scene.player_name(focus), episode.setup.for_exam(), alone)

    def halt(self, failure: str) -> None:
        """Call none of the game's code again."""
        self.failure, self.scene = failure, BlankScene(self.scene.size)

    @property
    def hurrying(self) -> bool:
        return False

    @property
    def finished(self) -> bool:
        return self.playback.episode.over

    @property
    def person_playing(self) -> bool:
        return self.scene.is_manual(self.playback.episode.game, self.playback.crowd())

    @property
    def speed(self) -> float:
        control = self.context.speed_control
        if self.hurrying:
            return math.inf
        return 0 if control.paused else control.factor(self.playback.age)

    def view(self) -> StageView:
        playback, scene, person_playing = self.playback, self.scene, self.person_playing
        episode, rewind = playback.visible, playback.rewind
        crowd = playback.crowd(self.context.player_input.pointer if person_playing else None)
        stopped = self.failure and Banner("The game has stopped", ("Mend its file, and save.",))
        return StageView(
            identity=playback.identity,
            game_name=episode.setup.name,
            title=episode.setup.title,
            ceiling=episode.setup.ceiling,
            scene=scene,
            game=episode.game,
            crowd=crowd,
            players=episode.players,
            population=len(playback.colours),
            courses=len(episode.seeds),
            frame=episode.frame,
            rewindable=(rewind.first_frame, playback.episode.frame) if rewind else None,
            scrubbed=playback.scrubbed is not None,
            focus=playback.focus,
            focus_name=scene.player_name(playback.focus),
            focus_alive=playback.focus_alive,
            followed=playback.followed,
            brain=None if self.failure else playback.brain(),
            has_person=playback.human is not None,
            person_playing=person_playing,
            racing=self.racing,
            banner=stopped or self.banner(),
            tiles=[Tile((label,), value) for label, value in scene.tiles(episode.game, crowd)[:3]],
            plot=scene.plot(episode.game, crowd),
            sketch=SketchView(scene.sketch) if isinstance(scene, Sketchable) else None,
        )

    def advance(self, seconds: float, deadline: float) -> None:
        """Play what is due. Frames that there is no time for are dropped, never caught up on."""
        if speed := self.speed:
            self.playback.scrubbed = None
            self.playback.age += seconds
            if seconds:
                self._frames_due += speed * seconds * self.playback.episode.game.tick_rate
            self._play_due_frames(speed, deadline)
            self._frames_due = self._frames_due if self._frames_due < 1 else 0
            self.playback.find_leader(self.scene)
        self.spare_time(deadline)

    def step(self) -> None:
        """Play a single frame."""
        self._obey_opponent()
        self._watch_frame(sound=False)
        self.playback.find_leader(self.scene)

    def _play_due_frames(self, speed: float, deadline: float) -> None:
        attentive, first = speed <= ATTENTIVE_UP_TO, True
        while self.finished or self._frames_due >= NEARLY_ONE:
            episode = self.playback.episode
            if not self.finished:
                if first or attentive or not episode.frame:
                    self._obey_opponent()
                start, first = episode.frame, False
                if not attentive:
                    self._play_all_but_one(deadline)
                going_on = episode.over or self._watch_frame(sound=attentive)
                self._frames_due -= episode.frame - start
            else:
                going_on = self.wrap_up() and self.speed >= speed
            if not going_on or perf_counter() > deadline:
                break

    def _play_all_but_one(self, deadline: float) -> None:
        """Only the last of the frames that are due is drawn, so the others take the fast path."""
        playback, episode = self.playback, self.playback.episode
        frames = int(min(self._frames_due, episode.setup.max_frames) - NEARLY_ONE)
        seconds = deadline - perf_counter()
        # Stopping as a followed player goes out, or noting the actions, takes a look at each frame.
        each_matters = self._stops_for_followed or (
            playback.rewind and playback.rewind.needs_actions and self.speed < math.inf
        )
        if frames > 0 and seconds > 0 and not each_matters and self.is_warmed_up():
            self.play_unwatched(frames, seconds)
            playback.record()

    def _obey_opponent(self) -> None:
        """Pass on what a person who plays against the learners has done."""
        if self.scene.opponent and self.playback.human is None:
            game, crowd = self.playback.episode.game, self.playback.crowd()
            controls = self.context.player_input.take()
            for command in self.scene.commands(game, crowd, controls, self.manual):
                self.command(command)

    def _watch_frame(self, *, sound: bool) -> bool:
        """False if it has paused the window, because the followed player is out."""
        playback, episode = self.playback, self.playback.episode
        was_alive = playback.focus_alive
        self.play_frame()
        playback.record()
        if sound and (playback.focus_alive or self.scene.opponent):
            for cue in self.scene.cues(episode.game, playback.crowd()):
                self.context.sound.play(cue)
        went_out = self._stops_for_followed and was_alive and not playback.focus_alive
        if not went_out or episode.frame >= episode.setup.max_frames:
            return True
        self.context.speed_control.paused = True
        playback.scrub_to(episode.frame - 1)
        name = self.scene.player_name(playback.focus).capitalize()
        self.context.messages.say(f"{name} is out. Drag the Brain's slider back to see why.")
        return False

    @property
    def _stops_for_followed(self) -> bool:
        can_show_why = self.playback.followed and self.playback.rewind is not None
        return can_show_why and not self.scene.opponent and not self.hurrying

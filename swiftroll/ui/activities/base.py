"""What every activity shares: playing its show at the chosen pace, within the frame's time."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any, NamedTuple

from swiftroll import registry
from swiftroll.engine.game import Command
from swiftroll.engine.playing.setup import GameSetup
from swiftroll.engine.scene import Scene
from swiftroll.ui.activities.messages import Messages
from swiftroll.ui.activities.playback import Playback
from swiftroll.ui.audio.sound import Sound
from swiftroll.ui.controls.player_input import PlayerInput
from swiftroll.ui.controls.speed import SpeedControl

ATTENTIVE_UP_TO = 2
"""Above this speed, sounds would be a blur and nobody can aim."""


@dataclass
class Context:
    """What outlasts any one activity."""

    speed_control: SpeedControl = field(default_factory=SpeedControl)
    player_input: PlayerInput = field(default_factory=PlayerInput)
    messages: Messages = field(default_factory=Messages)
    sound: Sound = field(default_factory=Sound)


class Banner(NamedTuple):
    headline: str
    lines: tuple[str, ...] = ()
    progress: float | None = None


def new_scene(setup: GameSetup) -> Scene[Any]:
    return registry.scene(setup.name)(setup.sample)


class Activity(ABC):
    def __init__(self, context: Context, playback: Playback) -> None:
        self.context = context
        self.playback = playback
        self.scene = new_scene(playback.episode.setup)
        self.manual: bool | None = None
        """Whether the person has taken the opposing side, once they have chosen."""
        self._owed = 0.0

    @abstractmethod
    def play_frame(self) -> None:
        """Step the show's episode."""

    def wrap_up(self) -> bool:
        """Do a little of what follows an episode. False if there is nothing to do for now."""
        return False

    def spare_time(self, deadline: float) -> None:  # noqa: B027
        """Work that is not on stage."""

    def skip(self) -> None:  # noqa: B027
        """Move on to the next generation or course."""

    def banner(self) -> Banner | None:
        verdict = self.scene.verdict(self.playback.visible.game, self.playback.view())
        return Banner(verdict) if verdict else None

    def command(self, command: Command) -> None:
        episode, course = self.playback.episode, self.playback.course
        episode.command(course, command)
        self.playback.commands.append((episode.frame, course, command))

    @property
    def hurrying(self) -> bool:
        return False

    @property
    def finished(self) -> bool:
        return self.playback.episode.over

    @property
    def person_playing(self) -> bool:
        return self.scene.is_manual(self.playback.episode.game, self.playback.view())

    @property
    def speed(self) -> float:
        speed_control = self.context.speed_control
        if self.hurrying:
            return math.inf
        return 0 if speed_control.paused else speed_control.factor(self.playback.age)

    def advance(self, seconds: float, deadline: float) -> None:
        """Play what is due. Frames that there is no time for are dropped, never caught up on."""
        speed = self.speed
        if speed:
            self.playback.scrubbed = None
            self.playback.age += seconds
            self._owed += speed * seconds * self.playback.episode.game.tick_rate
            attentive = True
            while self.finished or self._owed >= 0.999:
                if not self.finished:
                    self._owed -= 1
                    if not self.step(listen=attentive, sound=speed <= ATTENTIVE_UP_TO):
                        break
                    attentive = speed <= ATTENTIVE_UP_TO
                elif not self.wrap_up() or self.speed < speed:
                    break
                if perf_counter() > deadline:
                    break
            self._owed = self._owed if self._owed < 1 else 0
            self.playback.find_leader()
        self.spare_time(deadline)

    def step(self, *, listen: bool = True, sound: bool = False) -> bool:
        """One frame. False if it has stopped the show, because the followed player is out."""
        playback, episode = self.playback, self.playback.episode
        if self.scene.opponent and (listen or not episode.frame):
            controls = self.context.player_input.take()
            for command in self.scene.commands(
                episode.game, playback.view(), controls, self.manual
            ):
                self.command(command)
        living = episode.living
        self.play_frame()
        if playback.rewind:
            playback.rewind.record()
        if sound and (playback.focus_alive or self.scene.opponent):
            for cue in self.scene.cues(episode.game, playback.view()):
                self.context.sound.play(cue)
        if playback.followed and episode.living != living and not playback.focus_alive:
            return not self._stop_for_followed()
        return True

    def _stop_for_followed(self) -> bool:
        playback = self.playback
        if self.scene.opponent or self.hurrying or not playback.rewind:
            return False
        if playback.episode.frame >= playback.episode.setup.max_frames:
            return False
        self.context.speed_control.paused = True
        playback.scrub_to(playback.episode.frame - 1)
        name = self.scene.player_name(playback.focus).capitalize()
        self.context.messages.say(f"{name} is out. Drag the Brain's slider back to see why.")
        return True

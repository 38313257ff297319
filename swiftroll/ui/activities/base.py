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
from swiftroll.ui.hands import Hands
from swiftroll.ui.messages import Messages
from swiftroll.ui.pace import Pace
from swiftroll.ui.show import Show
from swiftroll.ui.sound import Sound

ATTENTIVE_UP_TO = 2
"""Above this speed, sounds would be a blur and nobody can aim."""


@dataclass
class Room:
    """What outlasts any one activity."""

    pace: Pace = field(default_factory=Pace)
    hands: Hands = field(default_factory=Hands)
    messages: Messages = field(default_factory=Messages)
    sound: Sound = field(default_factory=Sound)


class Banner(NamedTuple):
    headline: str
    lines: tuple[str, ...] = ()
    progress: float | None = None


def new_scene(setup: GameSetup) -> Scene[Any]:
    return registry.scene(setup.name)(setup.sample)


class Activity(ABC):
    def __init__(self, room: Room, show: Show) -> None:
        self.room = room
        self.show = show
        self.scene = new_scene(show.episode.setup)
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
        verdict = self.scene.verdict(self.show.visible.game, self.show.view())
        return Banner(verdict) if verdict else None

    def command(self, command: Command) -> None:
        episode, course = self.show.episode, self.show.course
        episode.command(course, command)
        self.show.commands.append((episode.frame, course, command))

    @property
    def hurrying(self) -> bool:
        return False

    @property
    def finished(self) -> bool:
        return self.show.episode.over

    @property
    def person_playing(self) -> bool:
        return self.scene.is_manual(self.show.episode.game, self.show.view())

    @property
    def speed(self) -> float:
        pace = self.room.pace
        if self.hurrying:
            return math.inf
        return 0 if pace.paused else pace.factor(self.show.age)

    def advance(self, seconds: float, deadline: float) -> None:
        """Play what is due. Frames that there is no time for are dropped, never caught up on."""
        speed = self.speed
        if speed:
            self.show.scrubbed = None
            self.show.age += seconds
            self._owed += speed * seconds * self.show.episode.game.tick_rate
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
            self.show.find_leader()
        self.spare_time(deadline)

    def step(self, *, listen: bool = True, sound: bool = False) -> bool:
        """One frame. False if it has stopped the show, because the followed player is out."""
        show, episode = self.show, self.show.episode
        if self.scene.opponent and (listen or not episode.frame):
            controls = self.room.hands.take()
            for command in self.scene.commands(episode.game, show.view(), controls, self.manual):
                self.command(command)
        living = episode.living
        self.play_frame()
        if show.tape:
            show.tape.record()
        if sound and (show.focus_alive or self.scene.opponent):
            for cue in self.scene.cues(episode.game, show.view()):
                self.room.sound.play(cue)
        if show.followed and episode.living != living and not show.focus_alive:
            return not self._stop_for_followed()
        return True

    def _stop_for_followed(self) -> bool:
        show = self.show
        if self.scene.opponent or self.hurrying or not show.tape:
            return False
        if show.episode.frame >= show.episode.setup.max_frames:
            return False
        self.room.pace.paused = True
        show.scrub_to(show.episode.frame - 1)
        name = self.scene.player_name(show.focus).capitalize()
        self.room.messages.say(f"{name} is out. Drag the Brain's slider back to see why.")
        return True

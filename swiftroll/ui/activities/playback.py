"""An episode as the window presents it: which course is on stage, and who is followed."""

from functools import partial
from types import SimpleNamespace
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from swiftroll.engine.arrays import Bools, Floats
from swiftroll.engine.game import Command
from swiftroll.engine.playing.episode import Episode
from swiftroll.engine.policy import HasValues, Turn, explanation, frozen
from swiftroll.engine.scene import Advice, Point, Scene, View
from swiftroll.ui.activities.rewind import RewindBuffer
from swiftroll.ui.activities.views import BrainView


class Playback:
    """Players are known by number here. A View turns them into the game's rows."""

    def __init__(
        self,
        episode: Episode,
        colours: NDArray[np.uint8],
        veterans: Bools,
        commands: list[tuple[int, int, Command]] | None = None,
        human: int | None = None,
    ) -> None:
        """`colours` and `veterans` have a row per player. `human` is the one a person steers."""
        self.identity = object()
        self.episode = episode
        self.population = episode.policy
        """Every player's policy. The episode drops those who are out."""
        self.colours = colours
        self.veterans = veterans
        self.commands = [] if commands is None else commands
        self.human = human
        self.course = 0
        self.focus = human or 0
        self.followed = False
        """The focus was chosen by a click. Otherwise it is the leader."""
        self.age = 0.0
        """Seconds on stage."""
        self.rewind: RewindBuffer | None = None
        if episode.setup.traits.copyable:
            self.rewind = RewindBuffer(episode, self.commands, steered=human is not None)
        self.scrubbed: Episode | None = None

    @property
    def visible(self) -> Episode:
        return self.scrubbed or self.episode

    @property
    def focus_alive(self) -> bool:
        row = self.visible.row_of(self.focus)
        return row is not None and bool(self.visible.alive[row, self.course])

    def follow(self, player: int) -> None:
        self.focus, self.followed = player, True

    def follow_next(self, step: int) -> None:
        episode = self.visible
        players = episode.players[episode.alive[:, self.course]]
        if len(players):
            self.follow(int(players[(np.searchsorted(players, self.focus) + step) % len(players)]))

    def find_leader(self, scene: Scene[Any]) -> None:
        episode = self.visible
        if self.human is not None or episode.over or self.scrubbed:
            return
        if not self.focus_alive:
            self._focus_on_a_survivor()
        if not self.followed:
            self.focus = int(episode.players[scene.leading_row(episode.game, self.crowd())])

    def _focus_on_a_survivor(self) -> None:
        """Whoever is alive on most courses, on a living course."""
        episode = self.visible
        if not episode.alive[:, self.course].any():
            self.course = int(episode.alive.sum(axis=0).argmax())
        strength = episode.alive.sum(axis=1) * episode.alive[:, self.course]
        self.focus, self.followed = int(episode.players[strength.argmax()]), False

    def record(self) -> None:
        """Call whenever the episode has played one frame or more."""
        if self.rewind:
            self.rewind.record()

    def scrub_to(self, frame: int) -> None:
        if self.rewind:
            frame = max(frame, self.rewind.first_frame)
            if frame >= self.episode.frame:
                self.scrubbed = None
            elif frame != self.visible.frame:
                self.scrubbed = self.rewind.at(frame)

    def brain(self) -> BrainView | None:
        """None if the player in focus has been dropped."""
        episode, row = self.visible, self.visible.row_of(self.focus)
        if row is None:
            return None
        policy, observation = episode.policy, episode.observations[:, row, self.course].copy()
        seeds = [episode.seeds[self.course]]
        turn = cast(Turn, SimpleNamespace(frame=episode.frame, seeds=seeds, deciding=None))

        memory, space = episode.memory[:, row, self.course], episode.setup.action_space

        def choose() -> list[float]:
            alone = frozen(policy).select(np.array([row]))
            own = memory[: alone.memory_size, None, None]
            action = alone.decide(observation[:, None, None], own, turn)[0]
            return list(space.to_columns(action)[:, 0, 0])

        explain = partial(explanation, policy, row, observation, memory=memory)
        game, remembers = episode.game, bool(len(memory))
        return BrainView(observation, explain, choose, space, remembers, game.inputs, game.one_hot)

    def _advise(self, row: int, observations: Floats) -> Advice:
        episode = self.visible
        if isinstance(episode.policy, HasValues):
            values = episode.policy.action_values(row, observations)
            return Advice(values.argmax(axis=0), values)
        seeds = [episode.seeds[self.course]] * observations.shape[1]
        turn = cast(Turn, SimpleNamespace(frame=episode.frame, seeds=seeds, deciding=None))
        alone = frozen(episode.policy).select(np.array([row]))
        return Advice(alone.act(observations[:, None], turn)[..., 0, :], None)

    def crowd(self, pointer: Point | None = None) -> View:
        """Who is where in the visible game, as a scene wants it."""
        episode = self.visible
        row = episode.row_of(self.focus)
        return View(
            self.course,
            episode.alive[:, self.course],
            self.colours[episode.players],
            self.veterans[episode.players],
            row or 0,
            None if self.human is None else row,
            pointer,
            episode.players,
            len(self.colours) - len(episode.players),
            partial(self._advise, row or 0),
        )

"""The classes that a game in ordinary Python is built on."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, TypeVar

from swiftroll.engine.game import Described
from swiftroll.engine.plain.stream import Stream

T = TypeVar("T")


class World(Described, ABC):
    """What both kinds of plain game share: the rules, the clock and the random numbers."""

    def __init__(self, rules: Any, course: int) -> None:
        self.rules = rules
        self.course = course
        self.frame = 0
        """Frames played so far. Inside `step`, the present one is already counted."""
        self.over = False
        self._stream = Stream(course)
        self.start()

    @abstractmethod
    def start(self) -> None:
        """Set up a new play. It always runs as Python, so it may be any code."""

    def random(self) -> float:
        """The course's next random number, from 0 up to 1."""
        return self._stream.next()

    def uniform(self, low: float, high: float) -> float:
        """A random number between these two."""
        return low + (high - low) * self.random()

    def randint(self, low: int, high: int) -> int:
        """A random whole number from `low` to `high`, both included."""
        return low + int(self.random() * (high - low + 1))

    def choice(self, options: Sequence[T]) -> T:
        """One of these, at random."""
        return options[self.randint(0, len(options) - 1)]


class PlainGame(World):
    """One player on one course. Setting `self.over` ends the play."""

    def __init__(self, rules: Any, course: int) -> None:
        self._action = 0
        self._reward = self._summed_reward = 0.0
        super().__init__(rules, course)

    @abstractmethod
    def observe(self) -> Sequence[float]:
        """What the player senses now: a number for each of `inputs`."""

    @abstractmethod
    def step(self, action: Any) -> float | None:
        """Play one frame, and return its reward.

        `action` is an index into `actions`. If those are parts, it is an array of their values.
        """

    def score(self) -> float:
        """The score so far: by default, the sum of the rewards."""
        return self._summed_reward


class TeamGame(World):
    """Several players in one world, known by their index. Setting `self.over` ends it for all."""

    def __init__(self, rules: Any, course: int, players: int | None = None) -> None:
        places = self.team_size(rules)
        self.players = places if players is None else players
        """How many of the places have a player. Only a population's last world may have fewer."""
        self.rewards = [0.0] * places
        """What each has earned in this frame."""
        self.out = [False] * places
        """Who has died. The end of the world is no death."""
        self.deciding = [True] * places
        """Whose next action counts."""
        self.replaced = [False] * places
        """Who starts afresh in this frame, so that nothing more follows from its last action."""
        self._actions: list[Any] = [0] * places
        self._summed_rewards = [0.0] * places
        super().__init__(rules, course)

    @classmethod
    @abstractmethod
    def team_size(cls, rules: Any) -> int:
        """The places in a world. A champion fills all of them."""

    @abstractmethod
    def observe(self, player: int) -> Sequence[float]:
        """What one player senses now: a number for each of `inputs`."""

    @abstractmethod
    def step(self, actions: Sequence[Any]) -> None:
        """Play one frame, with an action for each place. Who is not deciding keeps its last."""

    def score(self, player: int) -> float:
        """One player's score so far: by default, the sum of its rewards."""
        return self._summed_rewards[player]

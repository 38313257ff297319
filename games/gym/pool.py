"""Environments are used again, but only while that cannot change a result."""

import atexit
import hashlib
import io
import pickle
from collections.abc import Iterable
from contextlib import suppress
from enum import Enum, auto
from types import FunctionType, ModuleType
from typing import Any

import gymnasium
from gymnasium.envs.registration import EnvSpec

from swiftroll.errors import GameError

from .play import Play, Recipe
from .shield import Shield

MAX_STATE = 2_000_000
"""Bytes. Comparing more after every play would cost more than reuse saves."""
_NOT_STATE = ("Surface", "Clock", "Font", "Sound")
"""What a pygame task keeps to show itself."""


class Reuse(Enum):
    NEVER = auto()
    CHECKED = auto()
    """After each play, a reset must bring back the very state that the first reset gave."""
    ALWAYS = auto()


class Pool:
    """Call `take` and `give_back` inside the shield."""

    def __init__(self, recipe: Recipe, shield: Shield, reuse: Reuse) -> None:
        self.recipe, self.shield, self.reuse = recipe, shield, reuse
        self.in_play: set[Play] = set()
        self._idle: list[Play] = []
        self._abandoned: set[Play] = set()

    def take(self, seed: int) -> Play:
        self.collect()
        if self._idle:
            play = self._idle.pop()
            play.restart(seed)
        else:
            # Nothing of another task, or of other options, stays open while this one grows.
            close_idle(keeping=self)
            _pools.add(self)
            play = Play(self.recipe, seed)
            if self.reuse is Reuse.CHECKED:
                play.first_state = state_of(play.env)
        self.in_play.add(play)
        return play

    def give_back(self, play: Play) -> None:
        self.in_play.discard(play)
        # One that has been shown keeps a screen, and perhaps a slower way to step.
        usable = self.reuse is Reuse.ALWAYS or play.first_state
        if usable and not play.was_shown and (not play.first_state or is_like_new(play)):
            self._idle.append(play)
        else:
            play.env.close()

    def abandon(self, plays: Iterable[Play]) -> None:
        """For the garbage collector, which may come at any moment. They are closed later."""
        self._abandoned.update(play for play in plays if play in self.in_play)
        _pools.add(self)

    def collect(self) -> None:
        while self._abandoned:
            self.in_play.discard(play := self._abandoned.pop())
            play.env.close()

    def close_idle(self) -> None:
        with self.shield:
            self.collect()
            while self._idle:
                self._idle.pop().env.close()


_pools: set[Pool] = set()
"""Those that may have something to close."""


def close_idle(keeping: Pool | None = None) -> None:
    for pool in _pools - {keeping}:
        with suppress(GameError):  # A task that fails to close has given its results all the same.
            pool.close_idle()
        if not pool.in_play:
            _pools.discard(pool)


@atexit.register
def _close_all() -> None:
    for pool in list(_pools):
        pool.abandon(pool.in_play)
    close_idle()


def is_like_new(play: Play) -> bool:
    play.restart(play.first_seed)
    return state_of(play.env) == play.first_state


def state_of(env: Any) -> bytes | None:
    """A hash of all that it holds, or None if that cannot be seen, as with a Box2D world."""
    file = io.BytesIO()
    try:
        _StatePickler(file, pickle.HIGHEST_PROTOCOL).dump(env)
    except Exception:
        return None
    return hashlib.sha256(file.getbuffer()).digest() if file.tell() <= MAX_STATE else None


class _StatePickler(pickle.Pickler):
    """What it writes is only ever compared, and never read back."""

    def reducer_override(self, value: Any) -> Any:
        kind = type(value)
        if value is list or value is _stand_in:
            return NotImplemented
        if isinstance(value, gymnasium.Env):
            # Its own way to pickle may keep no more than the constructor's arguments.
            return list, (), None, iter(sorted(vars(value).items(), key=lambda item: item[0]))
        if isinstance(value, FunctionType) and value.__closure__:
            return list, (), None, (cell.cell_contents for cell in value.__closure__)
        # A lambda, or a class that a notebook has since replaced, cannot be pickled by name.
        if isinstance(value, FunctionType | ModuleType | type):
            return _stand_in, (id(value),)
        if isinstance(value, EnvSpec) or kind.__name__ in _NOT_STATE:
            return _stand_in, (kind.__name__,)
        return NotImplemented


def _stand_in(name: object) -> object:
    return name

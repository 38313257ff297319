"""The mistakes that come with writing a game as ordinary Python, for one player or a team."""

import inspect
import pickle
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from swiftroll.engine.game import Game
from swiftroll.engine.plain.batch import PlainBatch
from swiftroll.engine.plain.game import PlainGame
from swiftroll.engine.plain.match import Match
from swiftroll.engine.plain.scene import PlainScene
from swiftroll.engine.runs.champion import Champion
from swiftroll.engine.scene import Scene, View

from .findings import Finding
from .game import FRAMES, SEEDS, GameChecks
from .returns import Returns
from .trace import Trace, play


class PlainChecks(GameChecks):
    worlds = 6
    starts_in = "start"
    seeding = "Use self.random(), self.uniform(), self.randint() or self.choice()."

    def first_play(self) -> Trace:
        self._outside = _pickled(self._outside_the_plays())
        self._returns = Returns(self.kind)
        return play(replace(self.setup, kind=self._returns.checked_game()), SEEDS, self.actions)

    def compare_ways_of_playing(self) -> None:
        self.passes("step", "looking for rewards", self.rewards)
        if self.passes("step", "playing fewer plays", self.independence):
            self.passes("step", "playing it compiled", self.compiled)

    def rewards(self) -> None:
        if self._returns.only_none and getattr(self.kind, "score", None) is PlainGame.score:
            message = "step returns None in every frame, so there is nothing to learn from. Return"
            raise Finding(self.kind, "step", f"{message} the frame's reward, or 0 if it has none.")

    def independence(self) -> None:
        if found := self.difference_with_fewer_players() or self.difference_with_fewer_courses():
            raise self.unrepeatable(f"plays affect each other: with fewer of them, {found}")

    def unrepeatable(self, problem: str) -> Finding:
        """Names the global or class attribute that playing has changed, if there is one."""
        for name in _changed(self._outside, self._outside_the_plays()):
            word = re.escape(name)
            changing = r"(\[.*\]|\.\w+)?\s*[-+*/]?=[^=]|\.(append|pop|add|extend|insert|remove)\("
            message = f"{problem}. All plays share {name}. Set self.{name} in start instead."
            return Finding(
                self.kind, "start", message, rf"global .*\b{word}\b|\b{word}({changing})"
            )
        return super().unrepeatable(problem)

    def _outside_the_plays(self) -> dict[str, object]:
        """The globals and class attributes of the game."""
        classes = [cls for cls in self.kind.__mro__ if not _is_ours(cls)]
        modules = [module for cls in classes if (module := inspect.getmodule(cls))]
        classes += [
            value
            for module in modules
            for value in vars(module).values()
            if inspect.isclass(value) and value.__module__ == module.__name__
        ]
        homes = [*map(vars, modules), *map(vars, classes)]
        return {name: value for home in homes for name, value in home.items() if name[:2] != "__"}

    def compiled(self) -> None:
        if not self.config.setup.is_compiled:
            return
        compiled = play(self.config.setup, SEEDS, self.actions)
        if difference := self.whole.first_difference(compiled, exact=True):
            raise self._miscompiled(difference)

    def _miscompiled(self, difference: str) -> Finding:
        message = f"compiled, it plays differently: {difference}. Set compile: false."
        return Finding(self.kind, "step", message)

    def training(self) -> Champion | None:
        """The champion reaches rules that random actions never do, so it is compared as well."""
        if champion := super().training():
            setup = replace(champion.setup, max_frames=min(FRAMES, champion.setup.max_frames))
            as_python = replace(champion, setup=replace(setup, compile=False))
            scores = as_python.evaluate(3).tolist()
            if as_python.evaluate(1).tolist() != scores[:1]:
                raise self.unrepeatable("plays affect each other: alone, a score differs")
            if replace(champion, setup=setup).evaluate(3).tolist() != scores:
                raise self._miscompiled("the champion's score differs")
        return champion

    def show(self, scene: Scene[Any], game: Game, view: View) -> None:
        assert isinstance(game, PlainBatch | Match)
        state = vars(game.world(view.focus, view.course))
        before = _pickled(state)
        super().show(scene, game, view)
        painter = self.kind if isinstance(scene, PlainScene) else type(scene)
        for name in _changed(before, state):
            if name == "_stream":
                message = "drawing uses up the course's random numbers. Draw them in start or step."
                raise Finding(painter, "draw", message, r"\.(random|uniform|randint|choice)\(")
            message = f"drawing changes the game's {name}. Change it in step."
            raise Finding(painter, "draw", message, rf"\.{name}\s*[-+*/]?=[^=]")


def _is_ours(cls: type) -> bool:
    return cls.__module__.startswith("swiftroll.engine") or cls.__module__ in ("abc", "builtins")


def _pickled(values: Mapping[str, object]) -> dict[str, bytes]:
    """Each value as bytes, to tell later whether anything inside it has changed."""
    pickled = {}
    for name, value in values.items():
        with suppress(Exception):  # A module, say, which is no state.
            pickled[name] = pickle.dumps(value)
    return pickled


def _changed(before: Mapping[str, bytes], values: Mapping[str, object]) -> list[str]:
    now = _pickled(values)
    return [name for name in before if now.get(name) != before[name]]

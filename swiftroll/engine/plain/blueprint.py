"""All that is worked out once for a plain game under one set of rules."""

from collections import deque
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from swiftroll.engine.actions import ActionSpace
from swiftroll.engine.compiler.heap import Image
from swiftroll.engine.compiler.kinds import Unsupported
from swiftroll.engine.compiler.packing import Misfit
from swiftroll.engine.compiler.program import Program
from swiftroll.engine.plain.game import TeamGame, World
from swiftroll.engine.plain.seats import Solo, Team
from swiftroll.engine.plain.sharing import shared_by
from swiftroll.engine.settings import Settings

MAX_GROWN_HEAP = 500_000_000
"""In bytes. Python, which gives each list only what it needs, takes over from here."""
Start = tuple[int, int]
"""A course, and how many players its world has."""


class Blueprint:
    def __init__(self, kind: type[World], rules: Settings) -> None:
        self.kind, self.rules = kind, rules
        self.seats = kind.team_size(rules) if issubclass(kind, TeamGame) else 1
        self.seating: Any = Team if issubclass(kind, TeamGame) else Solo
        self.sample = self._new(0, self.seats)
        """A world that is never played."""
        self.action_space = ActionSpace.of(self.sample.actions)
        self._seat(self.sample)
        self._obstacle = ""
        self._recent: deque[tuple[object, list[Start], Image | None]] = deque(maxlen=4)

    def start(self, course: int, players: int) -> World:
        return self._seat(self._new(course, players))

    def _seat(self, world: World) -> World:
        """Where actions are arrays, the compiler must find one in each seat from the start."""
        if self.action_space.has_parts:
            blank = np.zeros(len(self.action_space.parts))
            blank.flags.writeable = False
            if isinstance(world, TeamGame):
                world._actions = [blank] * self.seats
            else:
                self.seating.give(world, 0, blank)
        return world

    def _new(self, course: int, players: int) -> World:
        if issubclass(self.kind, TeamGame):
            return self.kind(self.rules, course, players)
        return self.kind(self.rules, course)

    @cached_property
    def shared(self) -> dict[int, object]:
        """What all worlds have in common, by id."""
        return shared_by(self.sample, self.start(1, self.seats))

    @cached_property
    def program(self) -> Program | None:
        try:
            return Program([self.sample], self.shared)
        except Unsupported as problem:
            self._give_up(problem)
            return None

    @property
    def obstacle(self) -> str:
        """The line that keeps the game from being compiled, and why. Empty if there is none."""
        return "" if self.program else self._obstacle

    def _give_up(self, problem: Unsupported) -> None:
        self.program = None
        self._obstacle = f"{problem.where or self.kind.__name__}: {problem}"

    def image_of(self, seeds: object, starts: list[Start]) -> Image | None:
        """These worlds, started and packed. Unseen courses come back as the same `seeds`."""
        for entry in list(self._recent):
            if entry[0] is seeds and entry[1] == starts:
                break
        else:
            if self.program and self.program.translator.changed_constant():
                del self.program  # Somebody has set it from outside, so translate it anew.
            image = self.pack([self.start(*start) for start in starts]) if self.program else None
            entry = seeds, starts, image
        self._recent.append(entry)
        return entry[2]

    def pack(self, worlds: Sequence[World]) -> Image | None:
        """None if these worlds cannot be compiled."""
        try:
            if self.program:
                try:
                    return self.program.pack(worlds)
                except Misfit:
                    self.program = self.program.widened(worlds)
                    return self.program.pack(worlds)
        except Unsupported as problem:
            self._give_up(problem)
        except Misfit:
            pass
        return None

    def make_room(self, heap_bytes: int) -> bool:
        """Give growing lists twice the room from now on. False if that would be too much."""
        if not self.program or 2 * heap_bytes > MAX_GROWN_HEAP:
            return False
        self.program.spare *= 2
        self._recent.clear()
        return True


blueprint_of = lru_cache(maxsize=16)(Blueprint)

"""A plain game for a whole population: a world for each play, behind the array `Game`."""

import copy
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple, Self

import numpy as np

from swiftroll.engine.actions import Actions
from swiftroll.engine.arrays import Bools, Floats, Ints
from swiftroll.engine.game import Command, Game, Outcome, traits_of
from swiftroll.engine.plain.blueprint import blueprint_of
from swiftroll.engine.plain.compiled import CompiledWorlds, Fault
from swiftroll.engine.plain.game import TeamGame, World
from swiftroll.engine.plain.interpreted import InterpretedWorlds
from swiftroll.engine.plain.lanes import OBSERVE, SCORE, STEP, Lanes, each_changed, empty_lanes
from swiftroll.engine.plain.seats import DECIDING, DIED, FINISHED, REPLACED, TIMED_OUT
from swiftroll.errors import UserError

BACKUP_EVERY = 64


class Backup(NamedTuple):
    """What a fault goes back to, and what has been asked of the worlds since."""

    worlds: Callable[[], CompiledWorlds]
    lanes: Lanes
    tasks: list[tuple[int, Floats]]


class PlainBatch(Game):
    """Each team has an arena. World a × courses + c is arena a on course c."""

    def __init__(
        self, kind: type[World], rules: Any, players: int, seeds: Sequence[int], *, compile: bool
    ) -> None:
        super().__init__(rules, players, seeds)
        self.blueprint = blueprint = blueprint_of(kind, rules)
        sample = blueprint.sample
        self.title, self.tick_rate = sample.title, sample.tick_rate
        self.inputs, self.actions = sample.inputs, sample.actions
        self.one_hot = sample.one_hot
        self._compile = compile
        self._last_view: tuple[object, object, Any] = None, None, None
        self._by_player: tuple[Lanes, Lanes] | None = None
        self._backup: Backup | None = None
        self._is_team = issubclass(kind, TeamGame)

    def world(self, player: int, course: int) -> Any:
        """The world that this row plays in, to read until the next frame."""
        index = player // self.blueprint.seats * len(self.seeds) + course
        # A scene asks several times a frame, and a view keeps what it has read.
        state, moment, world = self._last_view
        if state is not self.state or moment != (self.frame, index):
            world = self.state.view(index)
            self._last_view = self.state, (self.frame, index), world
        return world

    @property
    def can_drop(self) -> bool:
        """Commands name their arena by its place, so a game that takes them keeps every place."""
        kind = self.blueprint.kind
        return traits_of(kind).drops_the_dead and not hasattr(kind, "command")

    def column(self, name: str, course: int) -> np.ndarray:
        """One attribute of each arena's world on a course. It is far quicker than `world`."""
        return self.state.column(name, slice(course, None, len(self.seeds)))

    # Worlds are only started once they are needed: many a batch is just asked for its inputs.

    @cached_property
    def lanes(self) -> Lanes:
        self._begin()
        return self.lanes

    @cached_property
    def state(self) -> InterpretedWorlds | CompiledWorlds:
        self._begin()
        return self.state

    def _begin(self) -> None:
        blueprint, seats, courses = self.blueprint, self.blueprint.seats, len(self.seeds)
        arenas = -(-self.players // seats)
        parts = len(blueprint.action_space.parts)
        self.lanes = empty_lanes(len(self.inputs), parts, arenas * seats * courses)
        self.lanes.status[self.players * courses :] = TIMED_OUT
        self._find_firsts()
        # All full arenas start alike. Only the last may have places to spare.
        teams = [seats] * (self.players >= seats) + [self.players % seats] * (
            self.players % seats > 0
        )
        starts = [(int(seed), team) for team in teams for seed in self.seeds]
        which = np.tile(np.arange(courses), arenas)
        which[-courses:] += len(starts) - courses
        if image := self._compile and blueprint.image_of(self.seeds, starts):
            self.state = CompiledWorlds.of(image, which)
            # Fresh worlds need no copy: they can be made again.
            self._backup = Backup(partial(CompiledWorlds.of, image, which), _copied(self.lanes), [])
        else:
            worlds = [blueprint.start(*starts[index]) for index in which.tolist()]
            self.state = InterpretedWorlds(blueprint, worlds)
        self._ask(OBSERVE)

    def _find_firsts(self) -> None:
        by_seat = np.arange(len(self.lanes.status)).reshape(
            -1, self.blueprint.seats, len(self.seeds)
        )
        self.firsts = by_seat[:, 0].flatten()
        """Each world's first lane."""

    @property
    def by_player(self) -> Lanes:
        """The lanes as (players, courses), without the spare seats."""
        lanes = self.lanes
        if not self._by_player or self._by_player[0] is not lanes:
            self._by_player = lanes, each_changed(lanes, self._shaped)
        return self._by_player[1]

    def _shaped(self, values: np.ndarray) -> np.ndarray:
        return values.reshape(*values.shape[:-1], -1, len(self.seeds))[..., : self.players, :]

    # The array game

    def observe(self, observations: Floats) -> None:
        observations[...] = self.by_player.observations

    def step(self, actions: Actions) -> Outcome:
        self.by_player.actions[...] = actions
        self._ask(STEP)
        return self.outcome()

    def advance(self, actions: Actions) -> Outcome:
        self.frame += 1
        return self.step(actions)

    def play_again(self) -> None:
        """One more frame, with the same actions."""
        self.frame += 1
        self._ask(STEP)

    def outcome(self) -> Outcome:
        status, rewards = self.by_player.status, self.by_player.rewards
        if not self._is_team:
            return Outcome(status == DIED, rewards.copy())
        flags = (status & flag != 0 for flag in (DIED, TIMED_OUT, DECIDING, REPLACED))
        return Outcome(next(flags), rewards.copy(), *flags)

    def score(self) -> Floats:
        return self.scores_of(np.ones((self.players, len(self.seeds)), bool))

    def scores_of(self, wanted: Bools) -> Floats:
        """As `score`, but only sure to be right where it is wanted, as the fitness then is."""
        if not (self.by_player.status[wanted] & FINISHED).all():
            self._ask_scores()
        return self.by_player.scores.copy()

    def keep(self, rows: Ints) -> None:
        """`rows` must hold whole teams."""
        seats, courses = self.blueprint.seats, np.arange(len(self.seeds))
        worlds = (rows[::seats, None] // seats * len(courses) + courses).ravel()
        places = (rows[::seats, None] + np.arange(seats)).ravel()
        kept = (places[:, None] * len(courses) + courses).ravel()
        self.state = self.state.select(worlds)
        self.lanes = each_changed(self.lanes, lambda values: values.take(kept, axis=-1))
        self.players, self._backup = len(rows), None
        self._find_firsts()

    def copy(self) -> Self:
        state, twin = self.state.copy(), copy.copy(self)
        twin.state, twin.lanes, twin._backup = state, _copied(self.lanes), None
        return twin

    def command(self, course: int, command: Command) -> None:
        """A command's second item is the arena that it is for. It always runs as Python."""
        arena, courses = command[1] if len(command) > 1 else None, len(self.seeds)
        state = self.state
        index = arena * courses + course if type(arena) is int else -1
        if not (0 <= course < courses and 0 <= index < len(self.firsts)):
            raise UserError(f"The command {command!r:.60} names no arena of this round.")
        worlds: list[Any] = state.unpack() if isinstance(state, CompiledWorlds) else state.worlds
        if not hasattr(worlds[index], "command"):
            raise UserError(f"{self.title} takes no commands.")
        # Unpacked worlds still share what compiled code never changes.
        worlds[index] = copy.deepcopy(worlds[index], dict(self.blueprint.shared))
        worlds[index].command(command)
        self._adopt(worlds, compile=isinstance(state, CompiledWorlds))

    # Asking the worlds, and recovering from a fault

    def _ask(self, task: int) -> None:
        if isinstance(self.state, CompiledWorlds):
            self._back_up(self.state).tasks.append((task, self.lanes.actions.copy()))
        try:
            self.state.play(task, self.lanes, self.firsts, len(self.seeds))
        except Fault as fault:
            self._recover(fault)

    def _ask_scores(self) -> None:
        """Scoring changes no world, so even a fault leaves nothing to go back for."""
        try:
            self.state.play(SCORE, self.lanes, self.firsts, len(self.seeds))
        except Fault:
            assert isinstance(self.state, CompiledWorlds)
            self._adopt(self.state.unpack(), compile=False)
            self._ask_scores()

    def _back_up(self, state: CompiledWorlds) -> Backup:
        if self._backup is None or len(self._backup.tasks) >= BACKUP_EVERY:
            worlds = state.copy()
            self._backup = Backup(lambda: worlds, _copied(self.lanes), [])
        return self._backup

    def attempt(self, play: Callable[[CompiledWorlds], None]) -> bool:
        """Let `play` do anything to compiled worlds. If it faults, undo it and return False."""
        assert isinstance(self.state, CompiledWorlds)
        self._back_up(self.state)
        try:
            play(self.state)
        except Fault as fault:
            self._recover(fault)
            return False
        self._backup = None
        return True

    def _recover(self, fault: Fault) -> None:
        """Go back, and do it all again: with more room, or else as Python."""
        assert self._backup
        restore, self.lanes, tasks = self._backup
        worlds = restore()
        roomier = fault.out_of_room and self.blueprint.make_room(worlds.heap.nbytes)
        self._adopt(worlds.unpack(), compile=roomier)
        for task, actions in tasks:
            self.lanes.actions[:] = actions
            self._ask(task)

    def _adopt(self, worlds: list[World], *, compile: bool) -> None:
        self._backup = None
        if image := compile and self.blueprint.pack(worlds):
            self.state = CompiledWorlds.of(image, np.arange(len(worlds)))
        else:
            self.state = InterpretedWorlds(self.blueprint, worlds).copy()


def _copied(lanes: Lanes) -> Lanes:
    return each_changed(lanes, np.copy)

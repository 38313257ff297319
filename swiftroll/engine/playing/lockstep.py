"""The fast path for a trainer that learns as it plays. All worlds must then keep to one clock.

It does what `Episode.step` and `Recorder` do, and a test holds the two equal.
"""

from typing import Any

import numpy as np

from swiftroll.engine.arrays import Floats, Ints
from swiftroll.engine.compiler.heap import Slots
from swiftroll.engine.compiler.jit import compiled, dispatch, part
from swiftroll.engine.compiler.kernel import FAILED, call_kernel
from swiftroll.engine.plain.batch import PlainBatch
from swiftroll.engine.plain.compiled import CompiledWorlds, Fault
from swiftroll.engine.plain.lanes import STEP, Lanes
from swiftroll.engine.plain.seats import DECIDING, DIED, FINISHED, REPLACED
from swiftroll.engine.playing.rollout import Stretch
from swiftroll.engine.playing.transitions import Decisions, Transitions
from swiftroll.engine.policies.brains import is_deciding

DROP_AT = 0.9
"""A batch is rebuilt once no more than this share of its rows has a living player."""
MAX_LOG = 500_000
"""Actions that are kept in one call, in case a fault means playing them again."""


@dispatch
def choose(learner: Any, players: Ints, observations: Floats, actions: Floats, plays: int) -> None:
    """Fill (parts, lanes) `actions` for these players, who have `plays` lanes between them."""


@dispatch
def learn(learner: Any, transitions: Transitions, count: int) -> None:
    """Learn from the first `count` transitions. Their actions are always (parts, decisions)."""


def play_in_step(
    game: PlainBatch, learner: Any, players: Ints, decisions: Decisions, frames: int
) -> Stretch:
    """Play up to `frames` frames, or until it is time to drop the dead.

    The last frame is played but not yet learned from: the caller ends it as it would any other.
    """
    inputs, plays = len(game.inputs), decisions.is_open.size
    parts, lanes = game.lanes.actions.shape
    log = np.zeros((max(1, min(frames, MAX_LOG // (parts * plays))), parts, lanes))
    before, after = np.empty((2, inputs, plays), np.float32)
    whose, actions = np.empty(plays, np.intp), np.empty((parts, plays))
    room = Transitions(
        whose, before, actions, np.empty(plays, np.float32), after, np.empty(plays, bool)
    )
    flat = Decisions._make(values.reshape(*values.shape[:-2], -1) for values in decisions)
    stretches = []

    def play(worlds: CompiledWorlds) -> None:
        frames, steps, failed = _play(
            worlds.image.kernel(), worlds.heap, worlds.image.head, worlds.regions, game.firsts,
            game.lanes, learner, players, flat, room, log, DROP_AT * len(players) * game.can_drop,
        )  # fmt: skip
        stretches.append(Stretch(frames, steps))
        if failed:
            raise Fault(worlds.heap)

    if not game.attempt(play):
        # What the learner heard before the fault was right, so only the game plays it again.
        for played in log[: stretches[0].frames]:
            game.step(played[:, :plays].reshape(parts, len(players), -1))
    return stretches[0]


@compiled
def _play(
    kernel: int,
    heap: Slots,
    head: int,
    regions: Slots,
    firsts: Ints,
    lanes: Lanes,
    learner: Any,
    players: Ints,
    decisions: Decisions,
    room: Transitions,
    log: Floats,
    fewest: float,
) -> tuple[int, int, bool]:
    plays = len(decisions.is_open)
    courses, steps, living = plays // len(players), 0, 0
    for lane in range(plays):
        living += lanes.status[lane] & FINISHED == 0
    for frame in range(len(log)):
        if _anyone_decides(lanes.status):
            choose(learner, players, lanes.observations, log[frame], plays)
        for at in range(len(lanes.actions)):
            for lane in range(plays):
                lanes.actions[at, lane] = log[frame, at, lane]
        _open_decisions(lanes, decisions)
        left = call_kernel(kernel, heap, head, regions, firsts, courses, STEP, lanes)
        thinned = left < living and _rows_alive(lanes.status, firsts, courses) <= fewest
        if left <= 0 or thinned or frame == len(log) - 1 or not _all_finite(lanes.observations):
            return frame + 1, steps + living, left == FAILED
        count = _close_decisions(lanes, decisions, players, room)
        if count:
            learn(learner, room, count)
        steps, living = steps + living, left
    return 0, 0, False


@part
def _anyone_decides(status: Ints) -> bool:
    for lane in range(len(status)):  # noqa: SIM110 (numba has no generators)
        if is_deciding(status[lane]):
            return True
    return False


@part
def _all_finite(observations: Floats) -> bool:
    broken = False
    for row in range(len(observations)):
        for lane in range(observations.shape[1]):
            broken |= observations[row, lane] - observations[row, lane] != 0
    return not broken


@part
def _rows_alive(status: Ints, firsts: Ints, courses: int) -> int:
    team, rows = len(status) // len(firsts), 0
    for start in range(0, len(status), team * courses):
        finished = True
        for lane in range(start, start + team * courses):
            finished &= status[lane] & FINISHED != 0
        rows += 0 if finished else team
    return rows


@part
def _open_decisions(lanes: Lanes, decisions: Decisions) -> None:
    for lane in range(len(decisions.is_open)):
        if is_deciding(lanes.status[lane]):
            for row in range(len(decisions.before)):
                decisions.before[row, lane] = lanes.observations[row, lane]
            for row in range(len(decisions.actions)):
                decisions.actions[row, lane] = lanes.actions[row, lane]
            decisions.earned[lane], decisions.is_open[lane] = 0, True


@part
def _close_decisions(lanes: Lanes, decisions: Decisions, players: Ints, room: Transitions) -> int:
    courses, count = len(decisions.is_open) // len(players), 0
    for row in range(len(players)):
        for lane in range(row * courses, (row + 1) * courses):
            status = lanes.status[lane]
            if not decisions.is_open[lane]:
                continue
            decisions.earned[lane] += lanes.rewards[lane]
            if status & (DECIDING | DIED) and not status & REPLACED:
                for at in range(len(room.before)):
                    room.before[at, count] = decisions.before[at, lane]
                    room.after[at, count] = lanes.observations[at, lane]
                for at in range(len(room.actions)):
                    room.actions[at, count] = decisions.actions[at, lane]
                room.players[count] = players[row]
                room.rewards[count], room.died[count] = decisions.earned[lane], status & DIED
                count += 1
            decisions.is_open[lane] = status == 0
    return count

"""The fast path, for frames that nobody looks at. A test holds it equal to `Episode.step`."""

from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from typing import Any

import numpy as np

from swiftroll.engine.arrays import Ints
from swiftroll.engine.compiler.heap import Slots
from swiftroll.engine.compiler.jit import compiled, part
from swiftroll.engine.compiler.kernel import FAILED, call_kernel
from swiftroll.engine.plain.batch import PlainBatch
from swiftroll.engine.plain.compiled import CompiledWorlds, Fault
from swiftroll.engine.plain.lanes import STEP, Lanes, empty_lanes
from swiftroll.engine.plain.seats import FINISHED, TIMED_OUT
from swiftroll.engine.policies.brains import LANES, Block, act, load, new_scratch

WORTH_A_THREAD = 20_000
"""Steps. Fewer are over before another thread has woken up."""


def roll_out(game: PlainBatch, brains: Any, frames: int, threads: int) -> tuple[int, int] | None:
    """Play up to `frames` frames of a compiled game in one call per thread.

    Returns the frames and the steps that were played, or None if a fault made it undo them.
    """
    seats, lanes = game.blueprint.seats, game.lanes
    finished = (lanes.status & FINISHED).reshape(-1, seats, len(game.seeds)).all(axis=1)
    playing = np.flatnonzero(~finished)
    threads = max(1, min(threads, len(playing), len(playing) * seats * frames // WORTH_A_THREAD))
    seeds, results = np.array(game.seeds, np.int64), []

    def play_share(worlds: CompiledWorlds, share: Ints) -> tuple[int, int]:
        width = max(LANES, seats)
        players, courses, clocks = np.zeros((3, width), np.int64)
        block = Block(players, courses, clocks, new_scratch(brains, 1)[0])
        near = empty_lanes(len(lanes.observations), width)
        return _play_blocks(
            worlds.image.kernel(), worlds.heap, worlds.image.head, seats,
            worlds.regions[share], game.firsts[share], seeds, lanes,
            brains, block, near, np.zeros((3, width // seats), np.int64), game.frame, frames,
        )  # fmt: skip

    def play(worlds: CompiledWorlds) -> None:
        # Dealt like cards, because the strong players stand together at the front.
        shares = [playing[first::threads] for first in range(threads)]
        others = [_threads().submit(play_share, worlds, share) for share in shares[1:]]
        try:
            results.append(play_share(worlds, shares[0]))
        finally:
            wait(others)
        results.extend(other.result() for other in others)
        if any(steps == FAILED for _, steps in results):
            raise Fault(worlds.heap)

    if not game.attempt(play):
        return None
    return max(played for played, _ in results), sum(steps for _, steps in results)


@cache
def _threads() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(64, "swiftroll")


@compiled
def _play_blocks(
    kernel: int,
    heap: Slots,
    head: int,
    seats: int,
    regions: Slots,
    firsts: Ints,
    seeds: Ints,
    far: Lanes,
    brains: Any,
    block: Block,
    near: Lanes,
    places: Ints,
    frame: int,
    frames: int,
) -> tuple[int, int]:
    """A block holds a few worlds, which stay in the processor's cache until they are through.

    Then the next world takes that place. `far` is the batch's lanes, and `near` the block's.
    """
    held, held_regions, held_firsts = places[0], places[1], places[2]
    for lane in range(len(near.status)):
        near.status[lane] = TIMED_OUT
    for place in range(len(held)):
        # An empty place is skipped, but must name a real world.
        held[place], held_regions[place], held_firsts[place] = -1, regions[0], place * seats
    waiting = busy = longest = steps = 0
    while True:
        for place in range(len(held)):
            lane = place * seats
            if held[place] >= 0:
                through = FINISHED
                for seat in range(seats):
                    block.frames[lane + seat] += 1
                    through *= near.status[lane + seat] & FINISHED != 0
                if not through and block.frames[lane] < frame + frames:
                    continue
                longest = max(longest, block.frames[lane] - frame)
                for seat in range(seats):
                    _copy_lane(near, lane + seat, far, firsts[held[place]] + seat * len(seeds))
                    near.status[lane + seat] = TIMED_OUT
                held[place], busy = -1, busy - 1
            if waiting < len(regions):
                for seat in range(seats):
                    source = firsts[waiting] + seat * len(seeds)
                    _copy_lane(far, source, near, lane + seat)
                    block.players[lane + seat] = source // len(seeds)
                    block.courses[lane + seat] = seeds[source % len(seeds)]
                    block.frames[lane + seat] = frame
                    load(brains, block, lane + seat)
                held[place], held_regions[place] = waiting, regions[waiting]
                waiting, busy = waiting + 1, busy + 1
        if not busy:
            return longest, steps
        act(brains, block, near.observations, near.status, near.actions)
        playing = call_kernel(kernel, heap, head, held_regions, held_firsts, 1, STEP, near)
        if playing == FAILED:
            return 0, FAILED
        steps += playing


@part
def _copy_lane(source: Lanes, at: int, target: Lanes, to: int) -> None:
    for row in range(len(source.observations)):
        target.observations[row, to] = source.observations[row, at]
    target.rewards[to], target.status[to] = source.rewards[at], source.status[at]
    target.scores[to] = source.scores[at]

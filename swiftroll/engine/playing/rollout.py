"""The fast path, for frames that nobody looks at. A test holds it equal to `Episode.step`."""

from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from swiftroll.engine.arrays import Floats, Ints
from swiftroll.engine.compiler.heap import Slots
from swiftroll.engine.compiler.jit import compiled, part
from swiftroll.engine.compiler.kernel import FAILED, call_kernel, claim
from swiftroll.engine.plain.batch import PlainBatch
from swiftroll.engine.plain.compiled import CompiledWorlds, Fault
from swiftroll.engine.plain.lanes import STEP, Lanes, empty_lanes
from swiftroll.engine.plain.seats import FINISHED, REPLACED, TIMED_OUT
from swiftroll.engine.policies.brains import LANES, Block, act, load, new_scratch

WORTH_A_THREAD = 20_000
"""Steps. Fewer are over before another thread has woken up."""


class Queue(NamedTuple):
    """The worlds that are waiting to be played, by whichever thread comes first."""

    regions: Slots
    firsts: Ints
    claimed: Slots
    """One number: how many have been taken."""
    at_once: int


class Stretch(NamedTuple):
    """What one call has played."""

    frames: int
    steps: int
    memory: Floats | None = None
    """The players' memory afterwards, if the policy has one."""


def roll_out(
    game: PlainBatch, brains: Any, memory: Floats, threads: int, frames: int
) -> Stretch | None:
    """Play up to `frames` frames of a compiled game in one call per thread.

    Returns None if a fault made it undo them.
    """
    seats, lanes = game.blueprint.seats, game.lanes
    finished = (lanes.status & FINISHED).reshape(-1, seats, len(game.seeds)).all(axis=1)
    playing = np.flatnonzero(~finished)
    threads = max(1, min(threads, len(playing), len(playing) * seats * frames // WORTH_A_THREAD))
    seeds, claimed, results = np.array(game.seeds, np.int64), np.zeros(1, np.int64), []
    inputs, width = len(lanes.observations), max(LANES, seats)
    places = min(width // seats, -(-len(playing) // threads))
    # A copy, which a fault may spoil.
    far_memory, plays = np.zeros((len(memory), len(lanes.status)), np.float32), memory[:1].size
    far_memory[:, :plays] = memory.reshape(len(memory), plays)

    def play_some(worlds: CompiledWorlds, queue: Queue) -> tuple[int, int]:
        players, courses, clocks = np.full((3, width), -1, np.int64)
        given = (inputs + len(memory)) * width
        block = Block(players, courses, clocks, new_scratch(brains, given, 1)[0])
        rows = block.scratch[:given].reshape(-1, width)
        seen, near_memory = rows[:inputs], rows[inputs:]
        near = empty_lanes(inputs, len(lanes.actions), width)._replace(observations=seen)
        return _play_blocks(
            worlds.image.kernel(), worlds.heap, worlds.image.head, seats, queue, seeds, lanes,
            far_memory, brains, block, near, near_memory, np.zeros((3, places), np.int64),
            game.frame, frames,
        )  # fmt: skip

    def play(worlds: CompiledWorlds) -> None:
        # Neighbours share cache lines, so they go to one thread.
        at_once = max(1, places // 2) if seats == 1 else 1
        queue = Queue(worlds.regions[playing], game.firsts[playing], claimed, at_once)
        others = [_threads().submit(play_some, worlds, queue) for _ in range(threads - 1)]
        try:
            results.append(play_some(worlds, queue))
        finally:
            wait(others)
        results.extend(other.result() for other in others)
        if any(steps == FAILED for _, steps in results):
            raise Fault(worlds.heap)

    if not game.attempt(play):
        return None
    played, steps = zip(*results, strict=True)
    return Stretch(max(played), sum(steps), far_memory[:, :plays].reshape(memory.shape))


@cache
def _threads() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(64, "swiftroll")


@compiled
def _play_blocks(
    kernel: int,
    heap: Slots,
    head: int,
    seats: int,
    queue: Queue,
    seeds: Ints,
    far: Lanes,
    far_memory: Floats,
    brains: Any,
    block: Block,
    near: Lanes,
    near_memory: Floats,
    places: Ints,
    frame: int,
    frames: int,
) -> tuple[int, int]:
    """A block holds a few worlds, which stay in the processor's cache until they are through.

    Then the next world takes that place. `far` is the batch's lanes, and `near` the block's.
    """
    regions, firsts = queue.regions, queue.firsts
    held, held_regions, held_firsts = places[0], places[1], places[2]
    for lane in range(len(near.status)):
        near.status[lane] = TIMED_OUT
    for place in range(len(held)):
        # An empty place is only read from, but must name a real world.
        held[place], held_regions[place], held_firsts[place] = -1, regions[0], place * seats
    waiting = mine = longest = steps = clock = 0
    while True:
        # Swap out the worlds that are through, and find how long it is until the next one will be.
        calm = frames
        for place in range(len(held)):
            lane = place * seats
            playing = _count_playing(near.status[lane : lane + seats])
            played = block.frames[lane] + clock - frame
            if held[place] >= 0 and (played == frames or not playing):
                longest = max(longest, played)
                for seat in range(seats):
                    target = firsts[held[place]] + seat * len(seeds)
                    _copy_lane(near, lane + seat, far, target)
                    _copy_column(near_memory, lane + seat, far_memory, target)
                    near.status[lane + seat] = TIMED_OUT
                held[place] = -1
            if held[place] < 0 and waiting == mine:
                waiting = claim(queue.claimed, queue.at_once)
                mine = waiting + queue.at_once
            if held[place] < 0 and waiting < len(regions):
                for seat in range(seats):
                    source = firsts[waiting] + seat * len(seeds)
                    _copy_lane(far, source, near, lane + seat)
                    _copy_column(far_memory, source, near_memory, lane + seat)
                    block.courses[lane + seat] = seeds[source % len(seeds)]
                    block.frames[lane + seat] = frame - clock
                    if block.players[lane + seat] != source // len(seeds):
                        block.players[lane + seat] = source // len(seeds)
                        load(brains, block, lane + seat)
                held[place], held_regions[place] = waiting, regions[waiting]
                waiting += 1
            if held[place] >= 0:
                calm = min(calm, frame + frames - block.frames[lane] - clock)
        seated = _count_playing(near.status)
        if not seated:
            return longest, steps

        for _ in range(calm):
            act(brains, block, clock, near.status, near.actions)
            left = call_kernel(kernel, heap, head, held_regions, held_firsts, 1, STEP, near)
            if left == FAILED or not _all_finite(block.scratch[: near.observations.size]):
                return 0, FAILED
            if seats > 1:
                _forget_the_replaced(near.status, near_memory)
            steps, clock = steps + seated, clock + 1
            if left < seated:
                break


@part
def _count_playing(status: Ints) -> int:
    count = 0
    for lane in range(len(status)):
        count += status[lane] & FINISHED == 0
    return count


@part
def _all_finite(values: Floats) -> bool:
    broken = np.int32(0)
    for at in range(len(values)):
        broken = np.int32(broken | np.int32(values[at] - values[at] != 0))
    return not broken


@part
def _copy_lane(source: Lanes, at: int, target: Lanes, to: int) -> None:
    _copy_column(source.observations, at, target.observations, to)
    target.rewards[to], target.status[to] = source.rewards[at], source.status[at]
    target.scores[to], target.fitness[to] = source.scores[at], source.fitness[at]


@part
def _copy_column(source: Floats, at: int, target: Floats, to: int) -> None:
    for row in range(len(source)):
        target[row, to] = source[row, at]


@part
def _forget_the_replaced(status: Ints, memory: Floats) -> None:
    for row in range(len(memory)):
        for lane in range(len(status)):
            memory[row, lane] = 0 if status[lane] & REPLACED else memory[row, lane]

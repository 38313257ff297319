"""A game's kernel: one C function that plays a frame of some worlds.

It does what `InterpretedWorlds.play` does. The engine calls it by address, so that the engine and
each game are compiled apart, and only once.
"""

import ctypes
from typing import Any

import numpy as np

from swiftroll.engine.plain.lanes import SCORE, STEP, Lanes
from swiftroll.engine.plain.seats import DIED, FINISHED

FAILED = -1

# Two short loops are quicker than one long one: the processor works on several worlds at once.
TEXT = f"""
def kernel(H, F, head, regions, firsts, count, stride, width, task,
           observations, actions, rewards, status, scores, fitness):
    playing = 0
    try:
        at = 0
        while at < count and task == {STEP}:
            W = regions[at]
            step(H, F, W, W + head, firsts[at], stride, width, actions, status)
            at += 1
        at = 0
        while at < count:
            W = regions[at]
            playing += report(H, F, W, W + head, firsts[at], stride, width, task,
                              observations, rewards, status, scores, fitness)
            at += 1
    except Exception:
        return {FAILED}
    return playing

def step(H, F, W, world, lane, stride, width, actions, status):
    playing, seats = 0, {{count}}
    for seat in range(seats):
        playing += as_int(status[lane + seat * stride] & {FINISHED} == 0)
    if playing:
        for seat in range(seats):
            at = lane + seat * stride
            action = {{action}}
            {{give}}
        {{collect}}
        {{tick}}

def report(H, F, W, world, lane, stride, width, task,
           observations, rewards, status, scores, fitness):
    playing = 0
    for seat in range({{count}}):
        if not status[lane] & {FINISHED}:
            {{collect}}
            state = {{status}}
            playing += as_int(state & {FINISHED} == 0)
            if task != {SCORE}:
                status[lane] = state
                rewards[lane] = {{reward}}
                if not state & {DIED}:
                    seen = {{observe}}
{{observations}}
            if task == {SCORE} or state & {FINISHED}:
                scores[lane] = {{score}}
                fitness[lane] = {{fitness}}
        lane += stride
    return playing
"""


# Only compiled code calls the next three. `runtime` gives them their bodies.


def call_kernel(
    kernel: int,
    heap: Any,
    head: int,
    regions: Any,
    firsts: Any,
    stride: int,
    task: int,
    lanes: Lanes,
) -> int:
    """How many players are still playing, or FAILED."""
    raise NotImplementedError


def claim(counter: Any, count: int) -> int:
    """Add to `counter[0]` and return what it was, safely among threads."""
    raise NotImplementedError


def next_random(generator: tuple[int, int]) -> float:
    """What `rng.random()` gives. `generator` is `addresses_of(rng)`."""
    raise NotImplementedError


def addresses_of(rng: np.random.Generator) -> tuple[int, int]:
    interface = rng.bit_generator.ctypes
    return ctypes.cast(interface.next_double, ctypes.c_void_p).value or 0, interface.state_address

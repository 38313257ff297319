"""A game's kernel: one C function that plays a frame of some worlds. Here is its text, and its call.

It does what `InterpretedWorlds.play` does. The engine calls it by address, so that the engine and
each game are compiled apart, and only once.
"""

from typing import Any

from swiftroll.engine.plain.lanes import SCORE, STEP, Lanes
from swiftroll.engine.plain.seats import DIED, FINISHED

FAILED = -1

TEXT = f"""
def play(H, F, W, world, lane, stride, width, task, observations, actions, rewards, status, scores):
    playing, seats = 0, {{count}}
    for seat in range(seats):
        playing += 0 if status[lane + seat * stride] & {FINISHED} else 1
    if playing and task == {STEP}:
        for seat in range(seats):
            action = actions[lane + seat * stride]
            {{give}}
        {{collect}}
        {{tick}}
    for seat in range(seats):
        if not status[lane] & {FINISHED}:
            state = {{status}}
            if task != {SCORE}:
                status[lane] = state
                rewards[lane] = {{reward}}
            if task != {SCORE} and not state & {DIED}:
                seen = {{observe}}
{{observations}}
            if task == {SCORE} or state & {FINISHED}:
                scores[lane] = {{score}}
        lane += stride
    return playing

def kernel(H, F, head, regions, firsts, count, stride, width, task,
           observations, actions, rewards, status, scores):
    playing = 0
    try:
        for at in range(count):
            playing += play(H, F, regions[at], regions[at] + head, firsts[at], stride, width, task,
                            observations, actions, rewards, status, scores)
    except Exception:
        return {FAILED}
    return playing
"""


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
    """How many players were playing, or FAILED. `runtime` gives it its body, in compiled code."""
    raise NotImplementedError

"""How one dino moves. `move` is the rule; `Moves` tabulates it, so that a frame is one look-up."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from swiftroll.engine.arrays import Floats, Ints

JUMP, DUCK = 1, 2
"""The bits of an action."""
ACTIONS = 4
GROUND_Y = 93
MIN_JUMP_Y, MAX_JUMP_Y = 63, 30
GRAVITY = 0.6
CUT_VELOCITY = -5.0
LONGEST_JUMP = 50
"""In frames, with room to spare."""


class Body(NamedTuple):
    y: int = GROUND_Y
    velocity: float = 0.0
    jumping: bool = False
    ducking: bool = False
    dropping: bool = False
    min_reached: bool = False
    time_scale: float = 1.0
    keys: int = 0


def rounded(value: float) -> int:
    """As JavaScript rounds: halves go up."""
    return math.floor(value + 0.5)


def move(body: Body, keys: int, speed: float) -> Body:
    """One frame with these keys held. `speed` matters only at take-off."""
    y, velocity, jumping, ducking, dropping, min_reached, time_scale, before = body
    released = before & ~keys
    pressed = keys & ~before if jumping else keys

    if released & DUCK:
        if ducking and jumping:
            time_scale = 1 / 5
        dropping = ducking = False
    if released & JUMP and min_reached:
        velocity = max(velocity, CUT_VELOCITY)
    if pressed & DUCK:
        if jumping:
            dropping, velocity = True, 1.0
        else:
            ducking = True
    if pressed & JUMP and not jumping and not ducking:
        jumping, velocity = True, -10 - speed / 10
    if not jumping:
        return Body(ducking=ducking, keys=keys & DUCK)

    y += rounded((3 if dropping else 1) * velocity * time_scale)
    velocity += GRAVITY * time_scale
    min_reached = min_reached or y < MIN_JUMP_Y
    if y < MAX_JUMP_Y:
        velocity = max(velocity, CUT_VELOCITY)
    if y > GROUND_Y:
        return Body(ducking=dropping, keys=keys & DUCK)
    if dropping and y == GROUND_Y:
        # Chrome times a jump by the animation's frame rate, which changes with the pose.
        dropping, ducking = False, not ducking
        time_scale = 2 / 15 if ducking else 1 / 5
    if velocity >= CUT_VELOCITY:
        # Too late to cut the jump short. Forgetting what only the cut needs keeps the table small.
        min_reached, keys = False, keys & DUCK
    return Body(y, velocity, True, ducking, dropping, min_reached, time_scale, keys)


def jump_styles(speeds: Floats) -> Ints:
    """Number the rising `speeds` so that those with one number give the same jumps.

    A take-off velocity shows only in the whole pixels that it rounds to, and in when it passes
    the cut's. That leaves 8 or so different jumps among thousands of speeds.
    """
    velocity = -10 - speeds / 10
    differs = np.zeros(len(speeds), bool)
    for _ in range(LONGEST_JUMP):
        for effect in (np.floor(velocity + 0.5), velocity < CUT_VELOCITY):
            differs[1:] |= effect[1:] != effect[:-1]
        velocity = velocity + GRAVITY
    return differs.cumsum()


class Moves:
    """Every body that can be reached with take-offs at these speeds, and what follows each.

    Bodies are numbered in steps of `ACTIONS`, so `after[style][state + action]` is the next state.
    """

    def __init__(self, speeds: Sequence[float]) -> None:
        bodies, states = [Body()], {Body(): 0}

        def following(body: Body, speed: float) -> list[int]:
            results = [move(body, keys, speed) for keys in range(ACTIONS)]
            for result in results:
                if result not in states:
                    states[result] = ACTIONS * len(bodies)
                    bodies.append(result)
            return [states[result] for result in results]

        rows = []
        take_offs = {}
        for body in bodies:  # It grows as new ones are found.
            rows.append(following(body, speeds[0]))
            if not body.jumping:
                take_offs[states[body]] = [following(body, speed) for speed in speeds]
        self.after = np.tile(np.array(rows, np.intp).ravel(), (len(speeds), 1))
        for state, by_style in take_offs.items():
            self.after[:, state : state + ACTIONS] = by_style
        self.y = np.repeat([body.y for body in bodies], ACTIONS)
        self.jumping = np.repeat([body.jumping for body in bodies], ACTIONS)
        self.ducking = np.repeat([body.ducking for body in bodies], ACTIONS)

"""What a person can tell the gun. Orders are read back from a run's record, so each is checked.

    ["gunner", arena, "manual" | "auto" | "idle"]
    ["turn", arena, angle, -1 | 0 | 1]    the arrow keys swing the barrel, from this angle on
    ["aim", arena, angle]                 the mouse has it again
    ["fire", arena, angle]

Angles are in radians, clockwise from the right.
"""

import numpy as np

from swiftroll.engine.game import Command
from swiftroll.errors import UserError

from .gun import GUNNERS, MANUAL, Guns
from .vectors import pointing

MAX_ANGLE = 7


def obey(guns: Guns, courses: int, course: int, command: Command, frame: int) -> None:
    arena = command[1] if len(command) > 1 else None
    if type(arena) is not int or not (
        0 <= course < courses and 0 <= arena < len(guns.gunner) // courses
    ):
        raise UserError(f"The command {command!r:.60} names no arena of this round.")
    world = arena * courses + course
    match command:
        case ["gunner", _, str(name)] if name in GUNNERS:
            guns.hand_over(world, GUNNERS.index(name))
            guns.point(world, frame, guns.angle(world, frame))
        case ["turn", _, angle, int(turning)] if _is_angle(angle) and abs(turning) <= 1:
            guns.by_keys[world] = True
            guns.point(world, frame, angle, turning)
        case ["aim", _, angle] if _is_angle(angle):
            guns.by_keys[world] = False
            guns.point(world, frame, angle)
        case ["fire", _, angle] if _is_angle(angle):
            if guns.gunner[world] == MANUAL and guns.loaded(world, frame):
                guns.point(world, frame, angle, int(guns.turning[world]))
                guns.fire(np.array([world]), pointing(np.array([float(angle)])), frame)
        case _:
            raise UserError(f"Tower defense has no command {command!r:.60}.")


def _is_angle(value: object) -> bool:
    return isinstance(value, int | float) and abs(value) <= MAX_ANGLE

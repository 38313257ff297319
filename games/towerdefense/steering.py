"""Turns the mouse and keys into as few commands as will replay a person's round."""

import math

from swiftroll import Controls
from swiftroll.engine.game import Command
from swiftroll.engine.scene import Point

from .arena import Arena
from .settings import HEIGHT, WIDTH


def bearing(pointer: Point) -> float:
    return math.atan2(pointer[1] - HEIGHT / 2, pointer[0] - WIDTH / 2)


def commands_for(
    world: Arena, arena: int, controls: Controls, manual: bool | None
) -> list[Command]:
    """`manual` hands the gun to the person or to the automatic gunner. None leaves it as it is."""
    if world.over:
        return []
    gun = world.gun
    gunner = gun.gunner if manual is None else "manual" if manual else "auto"
    given: list[Command] = []
    if gunner != gun.gunner:
        given.append(["gunner", arena, gunner])
    if gunner != "manual":
        return given

    pointer, by_keys = controls.pointer, gun.by_keys
    turning = ("right" in controls.held) - ("left" in controls.held)
    clicking = pointer is not None and (controls.clicked or controls.pointer_held)
    mouse_takes_over = by_keys and not turning and (controls.pointer_moved or clicking)
    if pointer is not None and (mouse_takes_over or clicking or not by_keys):
        angle = round(bearing(pointer), 4)
    else:
        angle = round(gun.angle(world.frame), 4)
    if pointer is not None and mouse_takes_over:
        given.append(["aim", arena, angle])
    elif turning != gun.turning:
        given.append(["turn", arena, angle, turning])
    if (clicking or "space" in controls.held | controls.pressed) and gun.is_loaded(world.frame):
        given.append(["fire", arena, angle])
    return given

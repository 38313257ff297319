"""Turns the mouse and keys into as few orders as will replay a person's round."""

import math

from swiftroll.engine.game import Command
from swiftroll.engine.scene import Controls, Point, View

from .gun import AUTO, GUNNERS, MANUAL
from .rules import TowerDefense
from .settings import HEIGHT, NEVER, WIDTH


def bearing(pointer: Point) -> float:
    return math.atan2(pointer[1] - HEIGHT / 2, pointer[0] - WIDTH / 2)


def orders(
    game: TowerDefense, view: View, controls: Controls, manual: bool | None
) -> list[Command]:
    guns, world = game.guns, game.world_of(view.focus, view.course)
    arena = int(view.focus) // game.rules.slots
    if game.ended_at[world] != NEVER:
        return []
    gunner = guns.gunner[world] if manual is None else MANUAL if manual else AUTO
    given: list[Command] = []
    if gunner != guns.gunner[world]:
        given.append(["gunner", arena, GUNNERS[gunner]])
    if gunner != MANUAL:
        return given

    pointer, by_keys = controls.pointer, guns.by_keys[world]
    turning = ("right" in controls.held) - ("left" in controls.held)
    clicking = pointer is not None and (controls.clicked or controls.pointer_held)
    mouse_takes_over = by_keys and not turning and (controls.pointer_moved or clicking)
    if pointer is not None and (mouse_takes_over or clicking or not by_keys):
        angle = round(bearing(pointer), 4)
    else:
        angle = round(guns.angle(world, game.frame), 4)
    if pointer is not None and mouse_takes_over:
        given.append(["aim", arena, angle])
    elif turning != guns.turning[world]:
        given.append(["turn", arena, angle, turning])
    if (clicking or "space" in controls.held | controls.pressed) and guns.loaded(world, game.frame):
        given.append(["fire", arena, angle])
    return given

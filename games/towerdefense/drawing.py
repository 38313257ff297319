"""One frame of one arena, drawn from the game's state alone. Points are complex: x + yi."""

import cmath
import math
from abc import ABC, abstractmethod
from itertools import pairwise
from typing import Any

from swiftroll.engine.plain.batch import PlainBatch
from swiftroll.engine.plain.match import Match
from swiftroll.engine.scene import (
    BACKDROP,
    GREEN,
    INK,
    MUTED,
    ORANGE,
    RED,
    SERIES,
    YELLOW,
    Canvas,
    Colour,
    Point,
    View,
)

from .arena import Arena
from .enemies import NO_SLOT, Body, Enemy
from .rules import TowerDefense
from .settings import HEIGHT, WIDTH
from .squads import Formation, Shot, Squad
from .steering import bearing

FIELD = (43, 41, 57)
GUIDE = (53, 52, 71)
SHADOW = (24, 27, 38)
STONE = (88, 97, 124)
FADE = 45
"""Ticks for which a hit, a miss or a kill stays in sight."""
LONGEST_LINK = 110
CROWD = 8
"""With more squads than this, labels are cut down to what can be read."""
INSTRUCTIONS = "Aim with the mouse, and click to fire. Hold out for every wave."
GUNNERS = {"manual": "Your gun", "auto": "Automatic gunner", "idle": "The gun is idle"}


def colour_of(slot: int) -> Colour:
    return SERIES[slot % len(SERIES)]


def letter_of(slot: int) -> str:
    """A to Z, then A2 to Z2 and so on."""
    lap, letter = divmod(slot, 26)
    return chr(ord("A") + letter) + (str(lap + 1) if lap else "")


def blend(start: Colour, end: Colour, amount: float) -> Colour:
    # In steps, so that a fade reuses the canvas's stamps.
    amount = round(8 * min(max(amount, 0), 1)) / 8
    red, green, blue = (round(a + (b - a) * amount) for a, b in zip(start, end, strict=True))
    return red, green, blue


def at(point: complex) -> Point:
    return WIDTH / 2 + point.real, HEIGHT / 2 + point.imag


def place_of(thing: Body | Shot) -> complex:
    return complex(thing.x, thing.y)


def unit(vector: complex) -> complex:
    return vector / abs(vector) if vector else -1j


class Picture(ABC):
    """What tower defense and Siege both show."""

    radius: float
    """That of the red circle."""

    def __init__(self, canvas: Canvas, game: PlainBatch | Match, view: View, seat: int) -> None:
        self.world: Arena = game.world(view.focus, view.course)
        self.canvas, self.view, self.rules = canvas, view, self.world.rules
        self.frame = game.frame
        """The world's own clock stops when its round ends, but what it shows must still fade."""
        self.chosen = seat
        self.crowded = self.rules.slots > CROWD
        self.labels: list[tuple[str, complex, float, Colour]] = []
        """Written last, so that nothing covers them. Where two overlap, the earlier one wins."""

    def draw(self) -> None:
        self.ground()
        self.enemies()
        self.tower()
        self.gun()
        for squad in self.world.squads:
            self.shots(squad)
        self.captions()
        for text, place, size, colour in self.labels:
            self.canvas.text(text, *at(place), size, colour, bold=True, optional=True)

    def ground(self) -> None:
        canvas, radius = self.canvas, self.radius
        canvas.circle(*at(0), radius, FIELD)
        for mark in range(72):
            way = cmath.rect(1, mark * math.tau / 72)
            canvas.line(at(way * (radius - (6 if mark % 6 else 14))), at(way * radius), GUIDE, 1.5)
        canvas.circle(*at(0), radius / 2, GUIDE, outline=1)
        canvas.circle(*at(0), radius, RED, outline=1.5)

    def enemies(self) -> None:
        canvas, size = self.canvas, self.rules.enemy_radius
        for squad in sorted(self.world.squads, key=lambda squad: squad.slot != self.chosen):
            if squad.members:
                self.formation(squad)
        for enemy in self.world.enemies:
            place, state = place_of(enemy), enemy.state
            colour = MUTED if enemy.slot == NO_SLOT else colour_of(enemy.slot)
            if state == "gone":
                self.burst(place, colour, self.frame - enemy.killed_at, 3 * size)
                continue
            facing = self.facing(enemy)
            canvas.circle(*at(place), size, colour, alpha=0.55 if state == "fleeing" else 1)
            canvas.circle(*at(place + unit(facing or -place) * size * 0.42), size * 0.3, SHADOW)
            if state == "fleeing" and not self.crowded:
                self.labels.append(("flees", place + (size + 12) * 1j, 12, colour))

    def formation(self, squad: Formation[Any]) -> None:
        slot, line = squad.slot, [place_of(member) for member in squad.members]
        canvas, size, colour = self.canvas, self.rules.enemy_radius, colour_of(slot)
        leader, player = line[0], self.view.focus - self.chosen + slot
        for ahead, behind in pairwise(line):
            if abs(ahead - behind) < LONGEST_LINK:
                canvas.line(at(ahead), at(behind), blend(FIELD, colour, 0.25), 2)
        if slot == self.chosen:
            for member in line:
                canvas.circle(*at(member), size * 1.9, colour, alpha=0.2)
        canvas.circle(*at(leader), size * 1.45, INK, outline=1.8)
        for member in line if slot < self.world.players and self.chosen < self.rules.slots else ():
            canvas.target(player, *at(member))
        text, leader = self.label(squad), self.outermost(line)
        outward, gap, width = unit(leader), 1.9 * size + 6, 4 * len(text)
        beside = complex(outward.real * (gap + width), outward.imag * (gap + 10))
        self.labels.append((text, leader + beside, 14, colour))

    def tower(self) -> None:
        canvas, size = self.canvas, self.rules.tower_radius
        share = self.world.health / self.rules.tower_health
        since_hit = self.frame - self.world.last_hit_at
        stone = blend(RED, STONE, 0.4 + since_hit / 20) if share else GUIDE
        canvas.circle(*at(0), size + 3, SHADOW)
        canvas.circle(*at(0), size, stone)
        for merlon in range(8):
            place = cmath.rect(size * 0.82, (merlon + 0.5) * math.tau / 8)
            canvas.circle(*at(place), size * 0.11, blend(stone, SHADOW, 0.5))
        left, top = at(complex(-40, size + 26))
        colour = GREEN if share > 0.5 else YELLOW if share > 0.2 else RED
        canvas.rect(left, top, 80, 7, SHADOW, radius=3.5)
        canvas.rect(left, top, 80 * share, 7, colour, radius=3.5)
        if not share:
            self.burst(0, ORANGE, FADE // 3, 6 * size)

    def gun(self) -> None:
        canvas, gun, playing = self.canvas, self.world.gun, not self.world.over
        size, way = self.rules.tower_radius, self.barrel()
        age = self.frame - gun.fired_at if playing else math.inf
        metal = INK if playing and gun.gunner != "idle" else MUTED
        if playing and gun.gunner == "manual":
            self.sights(way, age / self.rules.reload)
        reach = size + 17 - max(0, 7 - age / 3)
        corners = [-4.5j, reach - 3.2j, reach + 3.2j, 4.5j]
        canvas.polygon([at(way * corner) for corner in corners], metal)
        canvas.circle(*at(0), size * 0.52, metal)
        canvas.circle(*at(0), size * 0.2, YELLOW if age >= self.rules.reload and playing else STONE)
        if age < 8:
            muzzle = complex(*gun.fired_along) * (size + 17)
            canvas.circle(*at(muzzle), 11 - age, YELLOW, alpha=0.8)
        for bullet in gun.bullets if playing else ():
            place = complex(bullet.x, bullet.y)
            if abs(place) > size:
                self.tracer(place, unit(place), min(50, abs(place) - size), YELLOW)

    def barrel(self) -> complex:
        gun, pointer = self.world.gun, self.view.pointer
        if gun.gunner == "auto":
            return self.automatic_barrel()
        if pointer and gun.gunner == "manual" and not gun.by_keys:
            return cmath.rect(1, bearing(pointer))
        return cmath.rect(1, gun.angle(self.frame))

    def sights(self, way: complex, reloaded: float) -> None:
        """A line of fire, and crosshairs whose ring closes as the gun reloads."""
        canvas, pointer = self.canvas, self.view.pointer
        mark = way * 0.75 * self.radius
        if pointer and not self.world.gun.by_keys:
            mark = complex(*pointer) - complex(*at(0))
        for distance in range(70, int(abs(mark)) - 20, 16):
            canvas.circle(*at(way * distance), 1.3, YELLOW, alpha=0.35)
        colour = YELLOW if reloaded >= 1 else MUTED
        for arm in (1, 1j, -1, -1j):
            canvas.line(at(mark + 6 * arm), at(mark + 19 * arm), colour, 1.5)
        if reloaded >= 1:
            canvas.circle(*at(mark), 12, YELLOW, outline=1.6)
        for dot in range(int(24 * reloaded) if reloaded < 1 else 0):
            canvas.circle(*at(mark + cmath.rect(12, (dot / 24 - 0.25) * math.tau)), 1.3, INK)

    def shots(self, squad: Formation[Any]) -> None:
        """The shot in the air, and what came of the one before."""
        colour, last = colour_of(squad.slot), squad.last_shot
        if squad.shot and not self.world.over:
            place, way, flown = self.flight(squad.shot, self.frame)
            self.tracer(place, way, min(42, flown), colour)
        if not last or (age := self.frame - last.lands_at) >= FADE:
            return
        end, way, _ = self.flight(last, last.lands_at)
        faded = blend(colour, FIELD, (age / FADE) ** 2)
        if last.hits:
            self.burst(unit(end) * self.rules.tower_radius, colour, age, 20)
            text, place = "hit", unit(end) * (self.rules.tower_radius + 28 + age / 2)
        else:
            self.tracer(self.flight(last, self.frame)[0], way, 42, faded)
            text, place = "miss", end + unit(end) * (26 + age / 3)
        if squad.slot == self.chosen or not self.crowded:
            self.labels.append((text, place, 14, faded))

    def flight(self, shot: Shot, frame: int) -> tuple[complex, complex, float]:
        """A shot's place at this tick, its direction, and how far it has flown."""
        way = -unit(place_of(shot)) * cmath.rect(1, shot.error)
        flown = (frame - shot.fired_at) * self.rules.shot_speed
        return place_of(shot) + way * flown, way, flown

    def tracer(self, place: complex, way: complex, tail: float, colour: Colour) -> None:
        corners = [place + way * corner for corner in (2.2j, -2.2j, -tail)]
        self.canvas.polygon([at(corner) for corner in corners], blend(FIELD, colour, 0.5))
        self.canvas.circle(*at(place), 3.8, colour)

    def burst(self, place: complex, colour: Colour, age: int, reach: float) -> None:
        if age >= FADE:
            return
        left = 1 - age / FADE
        spread = reach * (1 - 0.75 * left**3)
        self.canvas.circle(*at(place), round(spread * 0.7), colour, outline=2, alpha=left**2)
        for spark in range(7):
            offset = cmath.rect(spread * (1 - spark % 2 / 4), spark * math.tau / 7 + place.real)
            self.canvas.circle(*at(place + offset), 2.5, colour, alpha=left)

    @abstractmethod
    def facing(self, enemy: Any) -> complex: ...

    @abstractmethod
    def label(self, squad: Any) -> str: ...

    @abstractmethod
    def outermost(self, line: list[complex]) -> complex:
        """The member beside whom a label covers no other."""

    @abstractmethod
    def automatic_barrel(self) -> complex: ...

    @abstractmethod
    def captions(self) -> None: ...


class TowerPicture(Picture):
    world: TowerDefense

    def __init__(self, canvas: Canvas, game: PlainBatch, view: View) -> None:
        super().__init__(canvas, game, view, view.focus % game.rules.slots)
        self.radius = self.world.rules.circle_radius

    def facing(self, enemy: Enemy) -> complex:
        is_wandering = enemy.state == "wandering"
        return complex(*enemy.heading) if is_wandering else complex(enemy.vx, enemy.vy)

    def label(self, squad: Squad) -> str:
        has_room = squad.slot == self.chosen or not self.crowded
        return letter_of(squad.slot) + f"  speed {squad.speed}" * has_room

    def outermost(self, line: list[complex]) -> complex:
        return line[0]

    def automatic_barrel(self) -> complex:
        gun = self.world.gun
        last, target = unit(complex(*gun.fired_along)), gun.target(self.world.enemies)
        aim = complex(*gun.aim_at(target)) if target and not self.world.over else last
        # It swings from its last shot to its next one while it reloads.
        swing = 2 * (self.frame - gun.fired_at) / self.rules.reload - 0.3
        return last * cmath.rect(1, cmath.phase(aim / last) * min(max(swing, 0), 1))

    def captions(self) -> None:
        canvas, world = self.canvas, self.world
        if world.gun.gunner == "manual":
            canvas.text(f"Score {world.points():,}", 18, 24, 20, INK, align="left", bold=True)
            if world.wave == 1:
                canvas.text(INSTRUCTIONS, WIDTH - 18, 22, 14, MUTED, align="right")
        canvas.text(GUNNERS[world.gun.gunner], 18, HEIGHT - 22, 14, MUTED, align="left")
        left = sum(enemy.state != "gone" for enemy in world.enemies)
        text = f"{left} {'enemy' if left == 1 else 'enemies'}"
        canvas.text(text, WIDTH - 18, HEIGHT - 22, 14, MUTED, align="right")
        age = self.frame - world.wave_began
        if age < 150 and not world.over:
            colour = blend(INK, BACKDROP, (age - 100) / 50)
            self.labels.append((f"Wave {world.wave}", -100j, 34, colour))

"""One frame of one arena, drawn from the game's state alone. Points are complex: x + yi."""

import cmath
import math
from itertools import pairwise

import numpy as np

from swiftroll.engine.arrays import Floats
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

from .enemies import FLEEING, FREE, GONE
from .gun import AUTO, IDLE, MANUAL
from .rules import TowerDefense
from .settings import HEIGHT, NEVER, SPEEDS, WIDTH
from .steering import bearing

FIELD = (43, 41, 57)
GUIDE = (53, 52, 71)
SHADOW = (24, 27, 38)
STONE = (88, 97, 124)
FADE = 45
"""Ticks for which a hit, a miss or a kill stays in sight."""
CROWD = 8
"""With more squads than this, labels are cut down to what can be read."""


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


def points(vectors: Floats) -> list[complex]:
    return [complex(x, y) for x, y in vectors.T.tolist()]


def unit(vector: complex) -> complex:
    return vector / abs(vector) if vector else -1j


class Picture:
    def __init__(self, canvas: Canvas, game: TowerDefense, view: View) -> None:
        self.canvas, self.game, self.view, self.rules = canvas, game, view, game.rules
        self.world = game.world_of(view.focus, view.course)
        self.squads: list[int] = game.squads.numbers[self.world].tolist()
        self.chosen = view.focus % game.rules.slots
        self.crowded = len(self.squads) > CROWD
        self.labels: list[tuple[str, complex, float, Colour]] = []
        """Written last, so that nothing covers them. Where two overlap, the earlier one wins."""

    def draw(self) -> None:
        self.ground()
        self.enemies()
        self.tower()
        self.gun()
        for slot, squad in enumerate(self.squads):
            self.shots(slot, squad)
        self.captions()
        for text, place, size, colour in self.labels:
            self.canvas.text(text, *at(place), size, colour, bold=True, optional=True)

    def ground(self) -> None:
        canvas, radius = self.canvas, self.rules.circle_radius
        canvas.circle(*at(0), radius, FIELD)
        for mark in range(72):
            way = cmath.rect(1, mark * math.tau / 72)
            canvas.line(at(way * (radius - (6 if mark % 6 else 14))), at(way * radius), GUIDE, 1.5)
        canvas.circle(*at(0), radius / 2, GUIDE, outline=1)
        canvas.circle(*at(0), radius, RED, outline=1.5)

    def enemies(self) -> None:
        canvas, game, size = self.canvas, self.game, self.rules.enemy_radius
        enemies, numbers = game.enemies, game.enemies.numbers[self.world]
        places = dict(zip(numbers.tolist(), points(enemies.position[:, numbers]), strict=True))
        colours = {squad: colour_of(slot) for slot, squad in enumerate(self.squads)}
        for slot in sorted(range(len(self.squads)), key=lambda slot: slot != self.chosen):
            squad = self.squads[slot]
            members = game.squads.members[squad, : game.squads.size[squad]].tolist()
            if members:
                self.formation(slot, [places[member] for member in members])
        facings = np.where(
            enemies.state[numbers] == FREE,
            enemies.heading[:, numbers],
            enemies.velocity[:, numbers],
        )
        for (number, place), facing in zip(places.items(), points(facings), strict=True):
            state, colour = enemies.state[number], colours.get(enemies.squad[number], MUTED)
            if state == GONE:
                self.burst(place, colour, game.frame - int(enemies.killed_at[number]), 3 * size)
                continue
            canvas.circle(*at(place), size, colour, alpha=0.55 if state == FLEEING else 1)
            canvas.circle(*at(place + unit(facing or -place) * size * 0.42), size * 0.3, SHADOW)
            if state == FLEEING and not self.crowded:
                self.labels.append(("flees", place + (size + 12) * 1j, 12, colour))

    def formation(self, slot: int, line: list[complex]) -> None:
        canvas, size, colour = self.canvas, self.rules.enemy_radius, colour_of(slot)
        leader, player = line[0], self.view.focus - self.chosen + slot
        for ahead, behind in pairwise(line):
            if abs(ahead - behind) < 2 * self.rules.spacing:
                canvas.line(at(ahead), at(behind), blend(FIELD, colour, 0.25), 2)
        if slot == self.chosen:
            for member in line:
                canvas.circle(*at(member), size * 1.9, colour, alpha=0.2)
        canvas.circle(*at(leader), size * 1.45, INK, outline=1.8)
        for member in line if player < self.game.players else ():
            canvas.target(player, *at(member))
        text, width = letter_of(slot), 8
        if slot == self.chosen or not self.crowded:
            text += f"  speed {SPEEDS[self.game.squads.gear[self.squads[slot]]]}"
            width = 44
        # On the outer side of the leader, where its followers never are.
        outward, gap = unit(leader), 1.9 * size + 6
        beside = complex(outward.real * (gap + width), outward.imag * (gap + 10))
        self.labels.append((text, leader + beside, 14, colour))

    def tower(self) -> None:
        canvas, game, size = self.canvas, self.game, self.rules.tower_radius
        share = game.health[self.world] / self.rules.tower_health
        since_hit = game.frame - (int(game.shots.log[self.squads].max()) or -NEVER)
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
        canvas, guns, world, frame = self.canvas, self.game.guns, self.world, self.game.frame
        size, way = self.rules.tower_radius, self.barrel()
        playing = self.game.ended_at[world] == NEVER
        age = frame - int(guns.fired_at[world]) if playing else NEVER
        metal = INK if playing and guns.gunner[world] != IDLE else MUTED
        if playing and guns.gunner[world] == MANUAL:
            self.sights(way, age / self.rules.reload)
        reach = size + 17 - max(0, 7 - age / 3)
        corners = [-4.5j, reach - 3.2j, reach + 3.2j, 4.5j]
        canvas.polygon([at(way * corner) for corner in corners], metal)
        canvas.circle(*at(0), size * 0.52, metal)
        canvas.circle(*at(0), size * 0.2, YELLOW if age >= self.rules.reload and playing else STONE)
        if age < 8:
            muzzle = complex(*guns.fired_along[:, world]) * (size + 17)
            canvas.circle(*at(muzzle), 11 - age, YELLOW, alpha=0.8)
        own = guns.bullet_world == world
        for place in points(guns.bullet_position[:, own]):
            if abs(place) > size:
                self.tracer(place, unit(place), min(50, abs(place) - size), YELLOW)

    def barrel(self) -> complex:
        guns, world, pointer = self.game.guns, self.world, self.view.pointer
        if guns.gunner[world] == AUTO:
            last = unit(complex(*guns.fired_along[:, world]))
            aim = next(iter(points(guns.aim(np.array([world]))[1])), last)
            # It swings from its last shot to its next one while it reloads.
            swing = 2 * (self.game.frame - int(guns.fired_at[world])) / self.rules.reload - 0.3
            return last * cmath.rect(1, cmath.phase(aim / last) * min(max(swing, 0), 1))
        if pointer and guns.gunner[world] == MANUAL and not guns.by_keys[world]:
            return cmath.rect(1, bearing(pointer))
        return cmath.rect(1, guns.angle(world, self.game.frame))

    def sights(self, way: complex, reloaded: float) -> None:
        """A line of fire, and crosshairs whose ring closes as the gun reloads."""
        canvas, pointer = self.canvas, self.view.pointer
        mark = way * 0.75 * self.rules.circle_radius
        if pointer and not self.game.guns.by_keys[self.world]:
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

    def shots(self, slot: int, squad: int) -> None:
        """The shot in the air, and what came of the one before."""
        shots, frame, colour = self.game.shots, self.game.frame, colour_of(slot)
        landed = int(shots.landed[squad])
        if shots.lands_at[squad] != NEVER:
            place, way, flown = self.flight(squad, landed, frame)
            self.tracer(place, way, min(42, flown), colour)
        result = int(shots.log[squad, landed - 1]) if landed else NEVER
        age = frame - abs(result)
        if not 0 <= age < FADE:
            return
        end, way, _ = self.flight(squad, landed - 1, abs(result))
        faded = blend(colour, FIELD, (age / FADE) ** 2)
        if result > 0:
            self.burst(unit(end) * self.rules.tower_radius, colour, age, 20)
            text, place = "hit", unit(end) * (self.rules.tower_radius + 28 + age / 2)
        else:
            self.tracer(self.flight(squad, landed - 1, frame)[0], way, 42, faded)
            text, place = "miss", end + unit(end) * (26 + age / 3)
        if slot == self.chosen or not self.crowded:
            self.labels.append((text, place, 14, faded))

    def flight(self, squad: int, number: int, frame: int) -> tuple[complex, complex, float]:
        """A shot's place at this tick, its direction, and how far it has flown."""
        x, y, error, fired = self.game.shots.paths[squad, number % 2].tolist()
        way = -unit(complex(x, y)) * cmath.rect(1, error)
        flown = (frame - fired) * self.rules.shot_speed
        return complex(x, y) + way * flown, way, flown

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

    def captions(self) -> None:
        canvas, game, world = self.canvas, self.game, self.world
        gunner = ("Your gun", "Automatic gunner", "The gun is idle")[game.guns.gunner[world]]
        canvas.text(gunner, 18, HEIGHT - 22, 14, MUTED, align="left")
        left = np.count_nonzero(game.enemies.state[game.enemies.numbers[world]])
        text = f"{left} {'enemy' if left == 1 else 'enemies'}"
        canvas.text(text, WIDTH - 18, HEIGHT - 22, 14, MUTED, align="right")
        age = game.frame - game.wave_began[world]
        if age < 150 and game.ended_at[world] == NEVER:
            colour = blend(INK, BACKDROP, (age - 100) / 50)
            self.labels.append((f"Wave {game.wave[world]}", -100j, 34, colour))

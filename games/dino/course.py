"""One course's obstacles. No dino affects them, so they are laid out a lap ahead."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from swiftroll.engine.arrays import Ints

from .body import rounded
from .obstacles import DINO_X, KINDS, PTERODACTYL, SPECIES, Kind
from .pace import LAP, Lap, Pace, lap_of

WIDTH = 600
FIRST_SPAWN = 181
NOWHERE = 30_000
"""With no obstacle ahead, the first kind stands in for one, from this far off."""
_NOTHING = (0, 0, NOWHERE, 0)
_FRAMES = np.arange(LAP)
_NUMBERS = {(kind.species.name, kind.size, kind.y): number for number, kind in enumerate(KINDS)}


class Obstacle(NamedTuple):
    kind: int
    start: int
    """Its x before the lap's first frame, had it been moving all along."""
    drift: int
    born: int
    """The frame of the lap in which it appears. Negative if that was in an earlier one."""
    width: int
    gap: int
    error: int
    """From -100 to 100: its percentage of the `jitter` rule."""

    def x(self, lap: Lap, index: int) -> int:
        return self.start - lap.travel_lists[self.drift][index]


class Marker(NamedTuple):
    """Where a course stands between two laps."""

    seed: int
    draws: int = 0
    recent: tuple[int, ...] = ()
    """The last two species."""
    obstacles: tuple[Obstacle, ...] = ()


@dataclass(frozen=True)
class Leg:
    """One lap of one course."""

    obstacles: list[Obstacle]
    kinds: Ints
    """With `x` and `errors`: the next obstacle ahead of the dinos, in each frame."""
    x: Ints
    errors: Ints
    end: Marker


class _Dice:
    """A course's stream of random numbers, taken up where the last lap left it."""

    def __init__(self, seed: int, used: int) -> None:
        self.used = used
        self._stream = self._draws(np.random.Generator(np.random.PCG64(seed).advance(used)))

    @staticmethod
    def _draws(rng: np.random.Generator) -> Iterator[float]:
        while True:
            yield from rng.random(128).tolist()

    def fraction(self) -> float:
        self.used += 1
        return next(self._stream)

    def between(self, low: int, high: int) -> int:
        return low + int(self.fraction() * (high - low + 1))


def _spawn(dice: _Dice, recent: tuple[int, ...], lap: Lap, index: int) -> tuple[int, Obstacle]:
    speed = lap.speeds[index]
    number = dice.between(0, 2)
    while speed < SPECIES[number].from_speed or recent == (number, number):
        number = dice.between(0, 2)
    species = SPECIES[number]
    size = dice.between(1, 3)
    if speed < species.groups_from_speed:
        size = 1
    y, drift = species.levels[0], 0
    if species is PTERODACTYL:
        y = species.levels[dice.between(0, 2)]
        drift = 1 if dice.fraction() > 0.5 else 2
    width = species.width * size
    least = rounded(width * speed + 0.6 * species.base_gap)
    luck = dice.fraction()
    gap = least + int(luck * (rounded(1.5 * least) - least + 1))
    # The far digits of that draw are as good as another one, which would change the course.
    error = int(luck * 2**40) % 201 - 100
    start = WIDTH + species.width + lap.travel_lists[drift][index]
    kind = _NUMBERS[species.name, size, y]
    return number, Obstacle(kind, start, drift, index, width, gap, error)


def _lay_out(lap: Lap, marker: Marker) -> tuple[list[Obstacle], Marker]:
    dice, recent = _Dice(marker.seed, marker.draws), marker.recent
    obstacles = list(marker.obstacles)
    while True:
        if obstacles:
            # The next appears once the newest has opened its gap, or has left the stage.
            newest = obstacles[-1]
            right = newest.start + newest.width
            needed = min(right + newest.gap - WIDTH, right - 1)
            index = bisect_right(lap.travel_lists[newest.drift], needed)
        else:
            index = FIRST_SPAWN
        if index >= LAP:
            break
        number, obstacle = _spawn(dice, recent, lap, index)
        recent = (*recent[-1:], number)
        obstacles.append(obstacle)
    staying = tuple(
        obstacle._replace(start=x, born=-1)
        for obstacle in obstacles
        if (x := obstacle.x(lap, LAP - 1)) + obstacle.width > 0
    )
    return obstacles, Marker(marker.seed, dice.used, recent, staying)


# The courses that choose the champion come back in every generation. This holds 45 MB at most.
@lru_cache(maxsize=4096)
def leg_of(pace: Pace, first: int, marker: Marker) -> Leg:
    lap = lap_of(pace, first)
    obstacles, end = _lay_out(lap, marker)
    # Gaps are wider than a dino, so the next obstacle is the only one that can hit it.
    ahead, lengths, free = [_NOTHING], [], 0
    for kind, start, drift, born, width, _, error in obstacles:
        passed = bisect_right(lap.travel_lists[drift], start + width - DINO_X - 1)
        seen = max(free, born)
        ahead += [(kind, error, start, drift * LAP), _NOTHING]
        lengths += [seen - free, passed - seen]
        free = passed
    kinds, errors, starts, rows = np.array(ahead).T.repeat([*lengths, LAP - free], axis=1)
    x = starts - lap.travel.take(rows + _FRAMES)
    return Leg(obstacles, kinds.astype(np.int8), x.astype(np.int16), errors.astype(np.int8), end)


def on_stage(leg: Leg, lap: Lap, index: int) -> list[tuple[Kind, int]]:
    """The obstacles in a frame of the lap and their x, oldest first."""
    return [
        (KINDS[obstacle.kind], x)
        for obstacle in leg.obstacles
        if obstacle.born <= index and (x := obstacle.x(lap, index)) + obstacle.width > 0
    ]

"""Siege on tower defense's stage, with hits that can be felt."""

import cmath
import math
from typing import Any

from swiftroll import Canvas, Controls, Scene, View
from swiftroll.engine.game import Command
from swiftroll.engine.plain.batch import PlainBatch
from swiftroll.engine.plain.match import Match
from swiftroll.engine.scene import BACKDROP, INK, MUTED, RED, YELLOW, Cue

from ..towerdefense.drawing import FADE, FIELD, GUIDE, Picture, at, blend, letter_of, place_of, unit
from ..towerdefense.settings import HEIGHT, WIDTH
from ..towerdefense.steering import commands_for
from .campaign import POINTS_A_KILL
from .rules import KEEP_ON, SCATTER, TURN, Siege
from .settings import RANGES

Batch = PlainBatch | Match


class SiegePicture(Picture):
    world: Siege
    radius = RANGES[-1] + 45

    def ground(self) -> None:
        super().ground()
        for distance in RANGES:
            self.canvas.circle(*at(0), distance, GUIDE, outline=1)
        # The whole field blushes when the tower is hit.
        if (age := self.frame - self.world.last_hit_at) < 12:
            self.canvas.circle(*at(0), 60 + 4 * age, RED, alpha=0.3 * (1 - age / 12))

    def enemies(self) -> None:
        super().enemies()
        for enemy in self.world.enemies:
            if (age := self.frame - enemy.killed_at) < FADE:
                place = place_of(enemy)
                self.canvas.circle(*at(place), 20 - age // 3, INK, alpha=max(0, 0.9 - age / 10))
                self.burst(place, YELLOW, age, 5 * self.rules.enemy_radius)
                if self.world.gun.gunner == "manual":
                    colour = blend(YELLOW, FIELD, (age / FADE) ** 2)
                    self.labels.append((f"+{POINTS_A_KILL}", place - (18 + age) * 1j, 18, colour))

    def facing(self, enemy: Any) -> complex:
        return complex(enemy.vx, enemy.vy)

    def label(self, squad: Any) -> str:
        is_yours = self.view.human is not None and squad.slot == self.chosen
        return "you" if is_yours else letter_of(squad.slot)

    def outermost(self, line: list[complex]) -> complex:
        return line[-1]

    def automatic_barrel(self) -> complex:
        return unit(complex(*self.world.gun.fired_along) or cmath.rect(1, self.world.gun.pointed))

    def captions(self) -> None:
        world, rules, canvas = self.world, self.world.rules, self.canvas
        who = {"manual": "A model of you"}.get(rules.gunner, f"The {rules.gunner} gunner")
        who = (
            "Your gun"
            if world.gun.gunner == "manual"
            else "An evolved gunner"
            if rules.duel
            else who
        )
        canvas.text(who, 18, HEIGHT - 22, 14, MUTED, align="left")
        left = math.ceil(max(rules.wave_ticks - world.frame, 0) / world.tick_rate)
        if left and not world.over:
            clock = f"They withdraw in {left} s"
            canvas.text(clock, WIDTH - 18, HEIGHT - 22, 14, MUTED, align="right")
        if rules.wave and self.frame < 150:
            colour = blend(INK, BACKDROP, (self.frame - 100) / 50)
            self.labels.append((f"Wave {rules.wave}", -90j, 34, colour))


class SiegeScene(Scene[Any]):
    size = (WIDTH, HEIGHT)
    hint = "Aim with the mouse and click, or with the left and right arrows and space"
    joining_hint = "Hold left or right to go round, up for far and down for near. Space scatters"
    opponent = True
    _way = 1

    def __init__(self, game: Batch) -> None:
        super().__init__(game)
        self._is_gunner = isinstance(game, Match) and game.seat_of(0) == self.rules.slots

    def draw(self, canvas: Canvas, game: Batch, view: View) -> None:
        SiegePicture(canvas, game, view, _seat(game, view)).draw()
        self._way = _world(game, view).squads[min(_seat(game, view), self.rules.slots - 1)].way

    def action(self, controls: Controls) -> Any:
        """For a person who leads a squad."""
        if self._is_gunner:
            return super().action(controls)
        way = ("right" in controls.held) - ("left" in controls.held)
        distance = 1 + ("up" in controls.held) - ("down" in controls.held)
        move = SCATTER if "space" in controls.held else TURN if way == -self._way else KEEP_ON
        return abs(way), distance, move

    def commands(
        self, game: Batch, view: View, controls: Controls, manual: bool | None
    ) -> list[Command]:
        arena = int(view.focus) // (game.places if isinstance(game, Match) else self.rules.slots)
        return commands_for(_world(game, view), arena, controls, manual)

    def is_manual(self, game: Batch, view: View) -> bool:
        return _world(game, view).gun.gunner == "manual"

    def cues(self, game: Batch, view: View) -> list[Cue]:
        world, frame = _world(game, view), game.frame
        if world.over:
            return ["won" if world.health else "lost"] if world.frame == frame else []
        heard: dict[Cue, bool] = {
            "shot": world.gun.fired_at == frame - (world.gun.gunner == "manual"),
            "crash": world.last_kill_at == frame,
            "point": world.last_kill_at == frame,
            "hit": world.last_hit_at == frame,
        }
        return [cue for cue, happened in heard.items() if happened and frame > 1]

    def tiles(self, game: Batch, view: View) -> list[tuple[str, str]]:
        world = _world(game, view)
        return [("Tower", f"{world.health:,}"), ("Shot down", f"{world.kills}")]

    def player_name(self, player: int) -> str:
        if self._is_gunner:
            return f"gunner {player + 1}"
        arena, slot = divmod(player, self.rules.slots)
        return f"squad {letter_of(slot)}" + (f" of arena {arena + 1}" if arena else "")


def _world(game: Batch, view: View) -> Siege:
    world: Siege = game.world(view.focus, view.course)
    return world


def _seat(game: Batch, view: View) -> int:
    return game.seat_of(view.focus) if isinstance(game, Match) else view.focus % game.rules.slots

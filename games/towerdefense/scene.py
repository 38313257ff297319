"""What the window shows and hears of tower defense, and how a person plays it."""

import numpy as np

from swiftroll.engine.arrays import Ints
from swiftroll.engine.game import Command
from swiftroll.engine.scene import Canvas, Controls, Cue, Curve, Plot, Scene, View

from .drawing import Picture, colour_of, letter_of
from .gun import MANUAL
from .rules import TowerDefense
from .settings import HEIGHT, NEVER, SPEEDS, WIDTH
from .steering import orders

RECENT = 20
SMOOTHING = 10


class TowerDefenseScene(Scene[TowerDefense]):
    size = (WIDTH, HEIGHT)
    hint = "Aim with the mouse and click, or with the left and right arrows and space"
    opponent = True

    def draw(self, canvas: Canvas, game: TowerDefense, view: View) -> None:
        Picture(canvas, game, view).draw()

    def commands(
        self, game: TowerDefense, view: View, controls: Controls, manual: bool | None
    ) -> list[Command]:
        return orders(game, view, controls, manual)

    def is_manual(self, game: TowerDefense, view: View) -> bool:
        return bool(game.guns.gunner[_world(game, view)] == MANUAL)

    def cues(self, game: TowerDefense, view: View) -> list[Cue]:
        world, frame = _world(game, view), game.frame
        if game.ended_at[world] == frame:
            return ["won" if game.health[world] else "lost"]
        squads = _squads(game, view)
        latest = game.shots.log[squads, np.maximum(game.shots.landed[squads] - 1, 0)]
        # A person's order is given between two ticks, and carries the number of the earlier one.
        fired = game.guns.fired_at[world] == frame - self.is_manual(game, view)
        heard: dict[Cue, bool | np.bool_] = {
            "shot": fired,
            "point": (game.enemies.killed_at[game.enemies.numbers[world]] == frame).any(),
            "hit": (latest == frame).any(),
            "miss": (latest == -frame).any(),
        }
        return [cue for cue, happened in heard.items() if happened and frame]

    def tiles(self, game: TowerDefense, view: View) -> list[tuple[str, str]]:
        world = _world(game, view)
        log = game.shots.log[_squads(game, view)]
        log = log[log != 0]
        recent = log[abs(log).argsort(kind="stable")[-RECENT:]] > 0
        return [
            ("Wave", f"{game.wave[world]} of {game.rules.waves}"),
            ("Tower", f"{game.health[world]:,}"),
            (f"Hits, last {RECENT}", f"{100 * recent.mean():.0f} %" if len(recent) else "–"),
        ]

    def plot(self, game: TowerDefense, view: View) -> Plot:
        curves = []
        for slot, squad in enumerate(_squads(game, view).tolist()):
            hits = game.shots.results(squad).cumsum()
            hits[SMOOTHING:] -= hits[:-SMOOTHING].copy()
            rates = 100 * hits / np.minimum(np.arange(len(hits)) + 1, SMOOTHING)
            name = letter_of(slot)
            if game.squads.size[squad]:
                name += f" speed {SPEEDS[game.squads.gear[squad]]}"
            curves.append(Curve(name, colour_of(slot), rates.tolist()))
        return Plot("Hit rate", "shots", 100, "%", curves)

    def verdict(self, game: TowerDefense, view: View) -> str | None:
        world = _world(game, view)
        if game.ended_at[world] == NEVER:
            return None if view.alive[view.focus] else "Time is up, and the tower stands"
        yours = self.is_manual(game, view)
        if game.health[world]:
            return f"{'You won' if yours else 'The tower won'}, with {game.health[world]:,} health"
        return f"{'You lost' if yours else 'The tower fell'} in wave {game.wave[world]}"

    def player_name(self, player: int) -> str:
        arena, slot = divmod(player, self.rules.slots)
        return f"squad {letter_of(slot)}" + (f" of arena {arena + 1}" if arena else "")


def _world(game: TowerDefense, view: View) -> int:
    return game.world_of(view.focus, view.course)


def _squads(game: TowerDefense, view: View) -> Ints:
    squads: Ints = game.squads.numbers[_world(game, view)]
    return squads

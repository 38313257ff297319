"""What the window shows and hears of tower defense, and how a person plays it."""

import numpy as np

from swiftroll import Canvas, Controls, Scene, View
from swiftroll.engine.game import Command
from swiftroll.engine.plain.batch import PlainBatch
from swiftroll.engine.scene import Cue, Curve, Plot

from .drawing import TowerPicture, colour_of, letter_of
from .rules import RECENT_SHOTS, TowerDefense
from .settings import HEIGHT, WIDTH
from .steering import commands_for

SMOOTHING = 10


class TowerDefenseScene(Scene[PlainBatch]):
    size = (WIDTH, HEIGHT)
    hint = "Aim with the mouse and click, or with the left and right arrows and space"
    opponent = True

    def draw(self, canvas: Canvas, game: PlainBatch, view: View) -> None:
        TowerPicture(canvas, game, view).draw()

    def commands(
        self, game: PlainBatch, view: View, controls: Controls, manual: bool | None
    ) -> list[Command]:
        return commands_for(
            _world(game, view), int(view.focus) // self.rules.slots, controls, manual
        )

    def is_manual(self, game: PlainBatch, view: View) -> bool:
        return _world(game, view).gun.gunner == "manual"

    def points(self, game: PlainBatch, view: View) -> float | None:
        world = _world(game, view)
        return world.points() if world.gun.gunner == "manual" and not world.helped else None

    def cues(self, game: PlainBatch, view: View) -> list[Cue]:
        world, frame = _world(game, view), game.frame
        if world.over:
            return ["won" if world.health else "lost"] if world.frame == frame else []
        # A person's command is given between two ticks, and carries the number of the earlier one.
        heard: dict[Cue, bool] = {
            "shot": world.gun.fired_at == frame - (world.gun.gunner == "manual"),
            "point": world.last_kill_at == frame,
            "hit": world.last_hit_at == frame,
            "miss": world.last_miss_at == frame,
        }
        return [cue for cue, happened in heard.items() if happened and frame]

    def tiles(self, game: PlainBatch, view: View) -> list[tuple[str, str]]:
        world = _world(game, view)
        recent = world.recent_results
        return [
            ("Wave", f"{world.wave} of {world.rules.waves}"),
            ("Tower", f"{world.health:,}"),
            (f"Hits, last {RECENT_SHOTS}", f"{100 * np.mean(recent):.0f} %" if recent else "–"),
        ]

    def plot(self, game: PlainBatch, view: View) -> Plot:
        curves = []
        for squad in _world(game, view).squads:
            hits = np.cumsum(squad.results)
            hits[SMOOTHING:] -= hits[:-SMOOTHING].copy()
            rates = 100 * hits / np.minimum(np.arange(len(hits)) + 1, SMOOTHING)
            name = letter_of(squad.slot) + (f" speed {squad.speed}" if squad.members else "")
            curves.append(Curve(name, colour_of(squad.slot), rates.tolist()))
        return Plot("Hit rate", "shots", 100, "%", curves)

    def verdict(self, game: PlainBatch, view: View) -> str | None:
        world = _world(game, view)
        if not world.over:
            return None if view.alive[view.focus] else "Time is up, and the tower stands"
        yours = world.gun.gunner == "manual"
        if world.health:
            return f"{'You won' if yours else 'The tower won'}, with {world.health:,} health"
        return f"{'You lost' if yours else 'The tower fell'} in wave {world.wave}"

    def player_name(self, player: int) -> str:
        arena, slot = divmod(player, self.rules.slots)
        return f"squad {letter_of(slot)}" + (f" of arena {arena + 1}" if arena else "")


def _world(game: PlainBatch, view: View) -> TowerDefense:
    """The arena in view."""
    world: TowerDefense = game.world(view.focus, view.course)
    return world

"""The scene of a plain game that draws itself, or has no picture at all."""

from typing import Any

import numpy as np

from swiftroll.engine.plain.batch import PlainBatch
from swiftroll.engine.plain.game import TeamGame
from swiftroll.engine.plain.match import Match
from swiftroll.engine.scene import MAX_CROWD, Canvas, Controls, InputsScene, Sprite, View


class PlainScene(InputsScene):
    """Uses whichever of `draw`, `draw_player` and `action` the game has."""

    def __init__(self, game: PlainBatch) -> None:
        super().__init__(game)
        self._kind: Any = game.blueprint.kind
        self._sample = game.blueprint.sample
        self.size = getattr(self._kind, "size", self.size)
        self.hint = getattr(self._kind, "hint", "" if hasattr(self._kind, "action") else self.hint)

    def draw(self, canvas: Canvas, game: Any, view: View) -> None:
        kind = self._kind
        if hasattr(kind, "draw"):
            kind.draw(game.world(view.focus, view.course), canvas)
        if hasattr(kind, "draw_player"):
            self._draw_players(canvas, game, view)
        elif not hasattr(kind, "draw"):
            super().draw(canvas, game, view)

    def _draw_players(self, canvas: Canvas, game: PlainBatch | Match, view: View) -> None:
        rows = np.flatnonzero(view.alive)
        seats = game.places if isinstance(game, Match) else game.blueprint.seats
        is_team = issubclass(self._kind, TeamGame)
        if is_team:
            rows = rows[rows // seats == view.focus // seats]
        crowd = Crowd(canvas, view)
        for row in [*rows[rows != view.focus][:MAX_CROWD].tolist(), view.focus]:
            if view.alive[row] or row == view.human:
                crowd.row = row
                seat = game.seat_of(row) if isinstance(game, Match) else row % seats
                index = [seat] if is_team else []
                self._kind.draw_player(game.world(row, view.course), crowd, *index)
        crowd.finish()

    def action(self, controls: Controls) -> Any:
        if hasattr(self._kind, "action"):
            return self._kind.action(self._sample, controls)
        return super().action(controls)


class Crowd:
    """The canvas that `draw_player` gets. It adds `player` and `colour` to the usual methods."""

    def __init__(self, canvas: Canvas, view: View) -> None:
        self.row = 0
        self._canvas, self._view = canvas, view
        self._places = np.full((2, len(view.alive)), np.nan)
        self._poses = np.zeros(len(view.alive), int)
        self._sprites: dict[Sprite, int] = {}
        self._radius: float | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._canvas, name)

    @property
    def colour(self) -> tuple[int, ...]:
        """This player's own."""
        return tuple(self._view.colours[self.row].tolist())

    def player(self, x: float, y: float, radius: float, sprite: Sprite | None = None) -> None:
        """Draw this player as a ball or a sprite, with all that `Canvas.players` takes care of."""
        self._places[0, self.row], self._places[1, self.row], self._radius = x, y, radius
        if sprite:
            self._poses[self.row] = self._sprites.setdefault(sprite, len(self._sprites))

    def finish(self) -> None:
        if self._radius is not None:
            x, y = self._places
            self._canvas.players(x, y, self._radius, sprites=list(self._sprites), poses=self._poses)

"""How Dino looks, sounds and is steered."""

from swiftroll.engine.scene import GREEN, Canvas, Controls, Scene, View

from .obstacles import DINO_X
from .rules import Dino


class DinoScene(Scene[Dino]):
    size = (600, 190)
    hint = "Jump with Up or space, duck with Down"

    def draw(self, canvas: Canvas, game: Dino, view: View) -> None:
        for kind, x in game.obstacles(view.course):
            canvas.rect(x, kind.y + 30, kind.width, kind.species.height, GREEN)
        canvas.players(DINO_X + 22, game.pace.moves.y[game.state[:, view.course]] + 53, 22)

    def action(self, controls: Controls) -> int:
        return bool(controls.held & {"up", "space"}) + 2 * ("down" in controls.held)

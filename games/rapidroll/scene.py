"""How Rapid Roll looks, sounds and is steered."""

from swiftroll.engine.scene import BACKDROP, GREEN, INK, RED, Canvas, Controls, Cue, Scene, View

from .rules import HEIGHT, PADDLE_HEIGHT, WIDTH, RapidRoll

SPIKES = 19
DOT = (44, 52, 70)


class RapidRollScene(Scene[RapidRoll]):
    size = (WIDTH, HEIGHT)
    hint = "Steer with the arrow keys, A and D, or by holding a side of the stage"

    def __init__(self, game: RapidRoll) -> None:
        super().__init__(game)
        self._was_resting = False

    def draw(self, canvas: Canvas, game: RapidRoll, view: View) -> None:
        canvas.fill(BACKDROP)
        # Far-off specks rise more slowly than the paddles, which gives the speed something to
        # be measured against.
        risen = game.frame * (game.rules.start_speed + game.speed) / 2
        for speck in range(28):
            y = (speck * 389 - risen * (0.1 + speck % 3 * 0.08)) % HEIGHT
            canvas.circle(speck * 277 % WIDTH, y, 3 + speck % 3 * 2, DOT)
        width = game.rules.paddle_width
        for x, y in zip(game.paddle_x[:, view.course], game.paddle_y, strict=True):
            # Drawn where it caught the balls, a step ago, or they would seem to sink into it.
            top = HEIGHT - (y - game.speed) - PADDLE_HEIGHT / 2
            canvas.rect(x - width / 2, top, width, PADDLE_HEIGHT, GREEN, radius=10)
        canvas.players(
            game.x[:, view.course], HEIGHT - game.y[:, view.course], game.rules.ball_radius
        )
        pitch = WIDTH / SPIKES
        for spike in range(SPIKES):
            left = spike * pitch
            canvas.polygon([(left + 3, 0), (left + pitch - 3, 0), (left + pitch / 2, 32)], RED)
        # At the foot, because good players crowd the top.
        canvas.text(f"{game.frame:,}", WIDTH / 2, HEIGHT - 80, 68, INK, bold=True)

    def action(self, controls: Controls) -> int:
        if controls.pointer_held and controls.pointer:
            return 0 if controls.pointer[0] < WIDTH / 2 else 2
        return 1 + ("right" in controls.held) - ("left" in controls.held)

    def cues(self, game: RapidRoll, view: View) -> list[Cue]:
        underside = game.y[view.focus, view.course] - game.rules.ball_radius
        # A paddle has risen by one step since it caught the ball.
        tops = [y + PADDLE_HEIGHT / 2 - game.speed for y in game.paddle_y]
        resting = any(abs(underside - top) <= game.rules.acceleration + 0.01 for top in tops)
        landed, self._was_resting = resting and not self._was_resting, resting
        return ["land"] if landed else []

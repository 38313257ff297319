"""How Rapid Roll looks, sounds and is steered."""

from swiftroll import Canvas, Controls, Scene, View
from swiftroll.engine.plain.batch import PlainBatch
from swiftroll.engine.scene import BACKDROP, GREEN, INK, RED, Cue

from .rules import HEIGHT, LEFT, PADDLE_HEIGHT, RIGHT, STAY, WIDTH, RapidRoll

SPIKES = 19
DOT = (44, 52, 70)


class RapidRollScene(Scene[PlainBatch]):
    size = (WIDTH, HEIGHT)
    hint = "Steer with the arrow keys, A and D, or by holding a side of the stage"
    _was_resting = False

    def draw(self, canvas: Canvas, game: PlainBatch, view: View) -> None:
        world: RapidRoll = game.world(view.focus, view.course)
        canvas.fill(BACKDROP)
        # Far-off specks rise more slowly than the paddles, which gives the speed something to
        # be measured against.
        risen = world.frame * (world.rules.start_speed + world.speed) / 2
        for speck in range(28):
            y = (speck * 389 - risen * (0.1 + speck % 3 * 0.08)) % HEIGHT
            canvas.circle(speck * 277 % WIDTH, y, 3 + speck % 3 * 2, DOT)
        width = world.rules.paddle_width
        for paddle in world.paddles:
            # Drawn where it caught the balls, a step ago, or they would seem to sink into it.
            top = HEIGHT - (paddle.y - world.speed) - PADDLE_HEIGHT / 2
            canvas.rect(paddle.x - width / 2, top, width, PADDLE_HEIGHT, GREEN, radius=10)
        xs, ys = game.column("x", view.course), game.column("y", view.course)
        canvas.players(xs, HEIGHT - ys, world.rules.ball_radius)
        pitch = WIDTH / SPIKES
        for spike in range(SPIKES):
            left = spike * pitch
            canvas.polygon([(left + 3, 0), (left + pitch - 3, 0), (left + pitch / 2, 32)], RED)
        # At the foot, because good players crowd the top.
        canvas.text(f"{world.frame:,}", WIDTH / 2, HEIGHT - 80, 68, INK, bold=True)

    def action(self, controls: Controls) -> int:
        if controls.pointer_held and controls.pointer:
            return LEFT if controls.pointer[0] < WIDTH / 2 else RIGHT
        return STAY + ("right" in controls.held) - ("left" in controls.held)

    def cues(self, game: PlainBatch, view: View) -> list[Cue]:
        world: RapidRoll = game.world(view.focus, view.course)
        # A paddle has risen by one step since it caught the ball.
        gaps = [world.y - world.reach_y - (paddle.y - world.speed) for paddle in world.paddles]
        resting = min(map(abs, gaps)) <= world.rules.acceleration + 0.01
        landed, self._was_resting = resting and not self._was_resting, resting
        return ["land"] if landed else []

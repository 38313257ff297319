"""How Rapid Roll looks, sounds and is steered."""

from collections.abc import Sequence

from swiftroll import Canvas, Controls, Scene, View
from swiftroll.engine.plain.batch import PlainBatch
from swiftroll.engine.scene import BACKDROP, GREEN, INK, RED, YELLOW, Cue, Point, mix

from .rules import HEIGHT, LEFT, PADDLE_HEIGHT, RIGHT, STAY, WIDTH, Paddle, RapidRoll

SPIKES = 19
DOT = (44, 52, 70)
BAND = 76
"""Above the field, for the score."""
FLOOR = BAND + HEIGHT
FEW = 20
"""More balls than this would smear into each other, and are drawn as dots."""


class RapidRollScene(Scene[PlainBatch]):
    size = (WIDTH, FLOOR)
    hint = "Steer with the arrow keys, A and D, or by holding a side of the stage"
    _was_resting = False

    def draw(self, canvas: Canvas, game: PlainBatch, view: View) -> None:
        world: RapidRoll = game.world(view.focus, view.course)
        canvas.fill(BACKDROP)
        # Far-off specks rise more slowly than the paddles, which gives the speed something to
        # be measured against.
        risen = world.frame * (world.rules.start_speed + world.speed) / 2
        for speck in range(28):
            y = (speck * 389 - risen * (0.1 + speck % 3 * 0.08)) % HEIGHT + BAND
            canvas.circle(speck * 277 % WIDTH, y, 3 + speck % 3 * 2, DOT)
        width, sensed = world.rules.paddle_width, _as_sensed(world)
        for number, paddle in enumerate(sensed, 1):
            # Drawn where it caught the balls, a step ago, or they would seem to sink into it.
            y = FLOOR - (paddle.y - world.speed)
            top = y - PADDLE_HEIGHT / 2
            canvas.rect(paddle.x - width / 2, top, width, PADDLE_HEIGHT, GREEN, radius=10)
            if view.human is None and view.alive[view.focus] and BAND + 50 < y < FLOOR - 30:
                _mark(canvas, (world.x, FLOOR - world.y), (paddle.x, y), number)
        xs, ys = game.column("x", view.course), game.column("y", view.course)
        canvas.players(xs, FLOOR - ys, world.rules.ball_radius, as_dots=view.population > FEW)
        canvas.rect(0, 0, WIDTH, BAND, DOT)
        pitch = WIDTH / SPIKES
        for spike in range(SPIKES):
            left = spike * pitch
            tip = left + pitch / 2, BAND + 32
            canvas.polygon([(left + 3, BAND), (left + pitch - 3, BAND), tip], RED)
        canvas.text(f"{world.frame:,} frames", WIDTH / 2, BAND / 2, 44, INK, bold=True)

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


def _as_sensed(world: RapidRoll) -> Sequence[Paddle]:
    """In the order of the inputs. An edited copy of the rules may have dropped a way of sensing."""
    in_slots = getattr(world.rules, "senses", None) == "classic"
    if in_slots or not hasattr(world, "paddles_from_ball"):
        return world.paddles
    return world.paddles_from_ball()


def _mark(canvas: Canvas, ball: Point, paddle: Point, number: int) -> None:
    """A paddle's number in the Brain, and a line to it from the ball that senses it."""
    if number == 1:
        canvas.line(ball, paddle, mix(BACKDROP, YELLOW, 0.6), 3)
    canvas.circle(*paddle, 22, YELLOW if number == 1 else INK)
    canvas.text(str(number), *paddle, 28, BACKDROP, bold=True, optional=True)

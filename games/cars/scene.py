"""How the race looks, sounds and is driven, and how a person draws a track for it."""

import itertools
import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from swiftroll import Canvas, Controls, Scene, UserError, View
from swiftroll.engine.plain.batch import PlainBatch
from swiftroll.engine.scene import (
    BACKDROP,
    GREEN,
    INK,
    MAX_CROWD,
    MUTED,
    ORANGE,
    RED,
    YELLOW,
    Colour,
    Cue,
    Sketch,
)

from .art import ASPHALT, PAINT, POSES, SPRITE_SIZE, car_sprites, paint_circuit, paint_grass
from .layout import BOTTOM_RIGHT, HEIGHT, ROAD_WIDTH, TOP_LEFT, WIDTH, BadTrack, Point, closed
from .rules import FAST, RAYS, TICK, Cars
from .track import drawn_track

BURNT, BRAKE_LIGHT, BEAM = (128, 124, 128), (255, 64, 64), (120, 190, 220)
HARD_BRAKING = -0.3
OVERTAKEN_BY = 0.008
"""In laps. The lead changes hands no sooner, or the panels would flicker between close rivals."""
WHEEL_SPEED = 0.3
"""How much of the way to full lock a key turns the wheel in a frame, so that a tap is gentle."""


class CarsScene(Scene[PlainBatch]):
    size = (WIDTH, HEIGHT)
    hint = "Left and right steer, up speeds up, and down or space brakes. Or use W, A, S and D"
    sketch = Sketch(
        rule="track",
        invitation="Draw a track",
        hint="Hold the mouse button and draw one loop. The cars start where you do.",
        reset="Random tracks",
    )
    _wheel = 0.0
    _was_braking = False
    _wrecks = 0

    def draw(self, canvas: Canvas, game: PlainBatch, view: View) -> None:
        car = _car(game, view)
        canvas.backdrop(car.track, partial(paint_circuit, centre=car.track.centre))
        x, y, heading, throttle, out, crashed = (
            game.column(name, view.course)
            for name in ("x", "y", "heading", "throttle", "over", "crashed")
        )
        sprites, poses = car_sprites(), np.rint(heading / math.tau * POSES).astype(int) % POSES
        for row in np.flatnonzero(~view.alive)[:MAX_CROWD].tolist():
            if crashed[row]:
                canvas.circle(x[row], y[row], 13, (12, 12, 16), alpha=0.2)
            # Those who were still driving when time ran out keep their colours.
            colour: Colour = BURNT if out[row] else tuple(view.colours[row].tolist())
            corner = x[row] - SPRITE_SIZE / 2, y[row] - SPRITE_SIZE / 2
            canvas.sprite(sprites[poses[row]], *corner, tint=colour, alpha=0.55)
            if crashed[row]:
                canvas.circle(x[row], y[row], 2 + (game.frame // 6 + row) % 3, ORANGE, alpha=0.8)
        if view.alive[view.focus]:
            _draw_rays(canvas, car)
        tail_x, tail_y = x - 15 * np.cos(heading), y - 15 * np.sin(heading)
        for row in np.flatnonzero(view.alive & (throttle < HARD_BRAKING))[:MAX_CROWD].tolist():
            glow = 0.9 if row == view.focus else 0.3
            canvas.circle(tail_x[row], tail_y[row], 5, BRAKE_LIGHT, alpha=glow)
        canvas.players(x, y, 16, sprites=sprites, poses=poses, alpha=0.7)
        _draw_dashboard(canvas, car)

    def leading_row(self, game: PlainBatch, view: View) -> int:
        laps = np.where(view.alive, game.column("laps", view.course), -1)
        return int(laps.argmax()) if laps.max() > laps[view.focus] + OVERTAKEN_BY else view.focus

    def action(self, controls: Controls) -> tuple[float, float]:
        steering, throttle = super().action(controls)
        self._wheel += WHEEL_SPEED * (steering - self._wheel)
        return self._wheel, -1 if "space" in controls.held else throttle

    def cues(self, game: PlainBatch, view: View) -> list[Cue]:
        car, wrecks = _car(game, view), int(game.column("crashed", view.course).sum())
        braking = car.throttle < HARD_BRAKING and car.speed > FAST / 2
        heard: dict[Cue, bool] = {
            "point": car.last_lap > 0 and car.lap_began_at == car.frame,
            "skid": braking and not self._was_braking,
            "crash": wrecks > self._wrecks,
        }
        self._was_braking, self._wrecks = braking, wrecks
        return [cue for cue, happened in heard.items() if happened]

    def tiles(self, game: PlainBatch, view: View) -> list[tuple[str, str]]:
        car = _car(game, view)
        return [(f"Lap {int(car.laps) + 1}", f"{(car.frame - car.lap_began_at) * TICK:.1f} s")]

    def player_name(self, player: int) -> str:
        return f"car {player + 1}"

    def draw_stroke(self, canvas: Canvas, stroke: Sequence[Point]) -> None:
        paint_grass(canvas)
        (left, top), (right, bottom) = TOP_LEFT, BOTTOM_RIGHT
        canvas.rect(left, top, right - left, bottom - top, PAINT, radius=20, outline=2)
        # A quick hand leaves gaps between the points that the mouse reports.
        for start, end in itertools.pairwise(stroke):
            if math.dist(start, end) > 12:
                canvas.line(start, end, ASPHALT, ROAD_WIDTH)
        for point in stroke:
            canvas.circle(*point, ROAD_WIDTH / 2, ASPHALT)
        for start, end in itertools.pairwise(stroke):
            canvas.line(start, end, INK, 2)
        if stroke:
            canvas.circle(*stroke[0], ROAD_WIDTH / 2, YELLOW, outline=3)

    def sketched(self, stroke: Sequence[Point]) -> tuple[int, ...]:
        try:
            points = closed(np.clip(stroke, TOP_LEFT, BOTTOM_RIGHT).tolist())[::2]
            numbers = tuple(np.rint(points).astype(int).ravel().tolist())
            drawn_track(numbers)
        except BadTrack as problem:
            raise UserError(str(problem)) from None
        return numbers


def _car(game: PlainBatch, view: View) -> Cars:
    car: Cars = game.world(view.focus, view.course)
    return car


def _draw_rays(canvas: Canvas, car: Cars) -> None:
    for ray, share in zip(RAYS, car.sight, strict=True):
        end = car.point_at(ray.angle, share * ray.reach)
        canvas.line((car.x, car.y), end, BEAM, 1)
        if share < 1:
            canvas.circle(*end, 4, YELLOW)


def _draw_dashboard(canvas: Canvas, car: Cars) -> None:
    canvas.rect(12, 10, 640, 52, BACKDROP, radius=12)
    canvas.text(f"{car.laps:.2f} laps", 28, 36, 27, bold=True, align="left")
    last_lap = f"last lap {car.last_lap * TICK:.2f} s" if car.last_lap else "first lap"
    canvas.text(last_lap, 190, 37, 20, MUTED, align="left")
    canvas.text("speed", 436, 37, 20, MUTED, align="right")
    canvas.rect(448, 29, 110, 14, PAINT, radius=4)
    canvas.rect(448, 29, 110 * min(car.speed / FAST, 1), 14, INK, radius=4)
    # The pedals: the brake, and the throttle.
    for left, pressed, colour in ((584, -car.throttle, RED), (612, car.throttle, GREEN)):
        height = 32 * max(pressed, 0)
        canvas.rect(left, 20, 20, 32, PAINT, radius=4)
        canvas.rect(left, 52 - height, 20, height, colour, radius=4)

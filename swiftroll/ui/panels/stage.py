"""The game itself, and any banner over it."""

import math

from swiftroll.engine.scene import BACKDROP, BLUE, INK, Point
from swiftroll.ui import stamps, theme
from swiftroll.ui.activities.base import Banner
from swiftroll.ui.canvas import draw_scene
from swiftroll.ui.layout import Box
from swiftroll.ui.panels.base import Part
from swiftroll.ui.pen import TEXT, Hit, Pen
from swiftroll.ui.show import Show
from swiftroll.ui.workbench import Workbench

REACH = 40
"""How far from a player a click still counts."""


class Stage(Part):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.field = Box(0, 0, 1, 1)
        """The part of the stage that the scene fills."""
        self.targets: list[tuple[int, float, float]] = []
        """Each player drawn, and where in the scene."""
        self._drawn: Show | None = None

    def draw(self, pen: Pen, box: Box) -> None:
        activity = self.bench.activity
        show, (width, height) = activity.show, activity.scene.size
        zoom = min(box.width / width, box.height / height)
        x, y = box.centre
        self.field = Box(x - width * zoom / 2, y - height * zoom / 2, width * zoom, height * zoom)
        if max(box.width - self.field.width, box.height - self.field.height) > 0.1:
            pen.rect(*box, BACKDROP)
        place = pen.pixels(*self.field).clip(pen.surface.get_rect())
        view = show.view(self.bench.room.hands.pointer if activity.person_playing else None)
        canvas = draw_scene(pen.surface.subsurface(place), activity.scene, show.visible.game, view)
        players = show.visible.players.tolist()
        self.targets, self._drawn = [(players[row], x, y) for row, x, y in canvas.targets], show
        pen.hits.append(Hit("stage", box, drag=self._press))
        if banner := activity.banner():
            covered = pen.pixels(*_banner(pen, box, banner))
            canvas.written = [
                w for w in canvas.written if not w[1].move(place.topleft).colliderect(covered)
            ]
        pen.written += [(text, letters.move(place.topleft)) for text, letters in canvas.written]
        _round_off(pen, box)

    def to_scene(self, mouse: Point) -> Point:
        zoom = self.bench.activity.scene.size[0] / self.field.width
        return (mouse[0] - self.field.x) * zoom, (mouse[1] - self.field.y) * zoom

    def _press(self, mouse: Point, done: bool) -> None:
        activity, hands = self.bench.activity, self.bench.room.hands
        if done or hands.button_held:
            hands.button_held = not done
        elif activity.person_playing and not self.bench.pace.paused:
            hands.click()
        else:
            self.follow_at(mouse)

    def follow_at(self, mouse: Point) -> None:
        activity = self.bench.activity
        if self.targets and activity.show is self._drawn and activity.show.human is None:
            point = self.to_scene(mouse)
            # Reversed, so that among players in one spot the one drawn on top is chosen.
            player, x, y = min(self.targets[::-1], key=lambda target: math.dist(target[1:], point))
            if math.dist((x, y), point) <= REACH * activity.scene.size[0] / self.field.width:
                activity.show.follow(player)


def _banner(pen: Pen, stage: Box, banner: Banner) -> Box:
    width = min(stage.width - 24, 340)
    heads = pen.wrap(banner.headline, 24, width - 44)
    lines = [part for line in banner.lines for part in pen.wrap(line, TEXT, width - 24)]
    height = 22 + 30 * len(heads) + 19 * len(lines) + 16 * (banner.progress is not None)
    x, y = stage.centre[0], stage.centre[1] - height / 2
    box = Box(x - width / 2, y, width, height)
    pen.floating_card(box)
    y += 10
    for head in heads:
        pen.text(head, x, y + 15, 22, INK, align="center", bold=True)
        y += 30
    for line in lines:
        pen.text(line, x, y + 10, TEXT, theme.SOFT, align="center")
        y += 19
    if banner.progress is not None:
        pen.rect(box.x + 20, y + 6, width - 40, 5, theme.CONTROL, radius=2)
        pen.rect(box.x + 20, y + 6, (width - 40) * banner.progress, 5, BLUE, radius=2)
    return box


def _round_off(pen: Pen, box: Box) -> None:
    """Cover the corners with the outside of a ring."""
    corner, edge = round(10 * pen.scale), pen.pixels(*box)
    ring = stamps.disc(2 * corner, corner, theme.PAGE)
    for x, from_x in ((edge.left, corner), (edge.right - corner, 2 * corner)):
        for y, from_y in ((edge.top, corner), (edge.bottom - corner, 2 * corner)):
            pen.surface.blit(ring, (x, y), (from_x, from_y, corner, corner))

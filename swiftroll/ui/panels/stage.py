"""The game itself, and any banner over it."""

import math

from swiftroll.engine.scene import BACKDROP, BLUE, INK, Point, Sketchable
from swiftroll.ui.activities.views import Banner, WindowView
from swiftroll.ui.canvas import draw_scene
from swiftroll.ui.drawing import surfaces, theme
from swiftroll.ui.drawing.gui import TEXT, Gui, Hotspot
from swiftroll.ui.drawing.layout import Box
from swiftroll.ui.panels.base import Part
from swiftroll.ui.panels.sketch_bar import draw_sketch_bar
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
        self._drawn: object = None
        self._zoom = 1.0

    def draw(self, gui: Gui, box: Box, view: WindowView) -> None:
        stage, (width, height) = view.stage, view.stage.scene.size
        self._zoom = zoom = min(box.width / width, box.height / height)
        x, y = box.centre
        self.field = Box(x - width * zoom / 2, y - height * zoom / 2, width * zoom, height * zoom)
        if max(box.width - self.field.width, box.height - self.field.height) > 0.1:
            gui.rect(*box, BACKDROP)
        place = gui.pixels(*self.field).clip(gui.surface.get_rect())
        canvas = draw_scene(gui.surface.subsurface(place), stage.scene, stage.game, stage.crowd)
        players = stage.players.tolist()
        self.targets = [(players[row], x, y) for row, x, y in canvas.targets]
        self._drawn = stage.identity
        gui.hotspots.append(Hotspot("stage", box, drag=self._press))
        covers = []
        if sketch := stage.sketch:
            if sketch.stroke is not None and isinstance(stage.scene, Sketchable):
                stage.scene.draw_stroke(canvas, sketch.stroke)
            covers.append(draw_sketch_bar(gui, box, sketch, self.bench, trains=bool(view.run)))
        if banner := stage.banner:
            covers.append(_banner(gui, box, banner))
        covered = [gui.pixels(*cover) for cover in covers]
        written = [(text, letters.move(place.topleft)) for text, letters in canvas.written]
        gui.written += [(text, at) for text, at in written if at.collidelist(covered) < 0]
        _round_off(gui, box)

    def to_scene(self, mouse: Point) -> Point:
        return (mouse[0] - self.field.x) / self._zoom, (mouse[1] - self.field.y) / self._zoom

    def _press(self, mouse: Point, done: bool) -> None:
        drawn = self.bench.draw_to(self.to_scene(mouse), done=done)
        if not drawn and not self.bench.press_stage(down=not done):
            self.follow_at(mouse)

    def follow_at(self, mouse: Point) -> None:
        stage = self.bench.view().stage
        if self.targets and stage.identity is self._drawn and not stage.has_person:
            point = self.to_scene(mouse)
            # Reversed, so that among players in one spot the one drawn on top is chosen.
            player, x, y = min(self.targets[::-1], key=lambda target: math.dist(target[1:], point))
            if math.dist((x, y), point) <= REACH / self._zoom:
                self.bench.follow(player)


def _banner(gui: Gui, stage: Box, banner: Banner) -> Box:
    width = min(stage.width - 24, 340)
    heads = gui.wrap(banner.headline, 24, width - 44)
    lines = [part for line in banner.lines for part in gui.wrap(line, TEXT, width - 24)]
    height = 22 + 30 * len(heads) + 19 * len(lines) + 16 * (banner.progress is not None)
    x, y = stage.centre[0], stage.centre[1] - height / 2
    box = Box(x - width / 2, y, width, height)
    gui.floating_card(box)
    y += 10
    for head in heads:
        gui.text(head, x, y + 15, 22, INK, align="center", bold=True)
        y += 30
    for line in lines:
        gui.text(line, x, y + 10, TEXT, theme.SOFT, align="center")
        y += 19
    if banner.progress is not None:
        gui.rect(box.x + 20, y + 6, width - 40, 5, theme.CONTROL, radius=2)
        gui.rect(box.x + 20, y + 6, (width - 40) * banner.progress, 5, BLUE, radius=2)
    return box


def _round_off(gui: Gui, box: Box) -> None:
    """Cover the corners with the outside of a ring."""
    corner, edge = round(10 * gui.scale), gui.pixels(*box)
    ring = surfaces.disc(2 * corner, corner, theme.PAGE)
    for x, from_x in ((edge.left, corner), (edge.right - corner, 2 * corner)):
        for y, from_y in ((edge.top, corner), (edge.bottom - corner, 2 * corner)):
            gui.surface.blit(ring, (x, y), (from_x, from_y, corner, corner))

"""The game itself, and any banner over it."""

import math

from swiftroll.engine.scene import BACKDROP, Point, Sketchable
from swiftroll.ui.activities.views import Banner, StageView, WindowView
from swiftroll.ui.canvas import draw_scene
from swiftroll.ui.drawing import surfaces
from swiftroll.ui.drawing.gui import TEXT, Gui, Hotspot
from swiftroll.ui.drawing.layout import Box
from swiftroll.ui.drawing.theme import DARK, theme
from swiftroll.ui.panels.base import Part
from swiftroll.ui.panels.sketch_bar import draw_sketch_bar
from swiftroll.ui.workbench import Workbench

MAX_TAGS, OPTION = 8, 50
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
            gui.rect(*box, theme.grid if theme.is_light else BACKDROP)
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
        else:
            covers += self._name_tags(gui, box, stage)
        covered = [gui.pixels(*cover) for cover in covers]
        written = [(text, letters.move(place.topleft)) for text, letters in canvas.written]
        gui.written += [(text, at) for text, at in written if at.collidelist(covered) < 0]
        _round_off(gui, box)

    def _name_tags(self, gui: Gui, box: Box, stage: StageView) -> list[Box]:
        """Over the leaders of a race. One that would cover another stands above or below it."""
        places = {player: (x, y) for player, x, y in reversed(self.targets)}
        tags: list[Box] = []
        for one in [one for one in stage.standings if one.player in places][:MAX_TAGS]:
            name = gui.shorten(one.name, TEXT, box.width / 2)
            width = gui.width_of(name, TEXT) + 14
            x, y = (
                start + at * self._zoom
                for start, at in zip(self.field, places[one.player], strict=False)
            )
            left = min(max(x + 22, box.x + 2), box.right - width - 2)
            for shift in (-2, -3, -1, -4, 0, 1, 2, 3, 4, 5, 6, 7):
                tag = Box(left, y + shift * 22, width, 20)
                is_free = gui.pixels(*tag).collidelist([gui.pixels(*other) for other in tags]) < 0
                if is_free and box.y <= tag.y <= box.bottom - 20:
                    gui.line((x, y), (tag.x + 6, tag.centre[1]), one.colour)
                    gui.rect(*tag, one.colour, radius=6)
                    gui.text(name, *tag.centre, TEXT, DARK.on_accent, align="center")
                    tags.append(tag)
                    break
        return tags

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
    height += OPTION * len(banner.options) + 6 * bool(banner.options)
    x, y = stage.centre[0], stage.centre[1] - height / 2
    box = Box(x - width / 2, y, width, height)
    gui.floating_card(box)
    y += 10
    for head in heads:
        gui.text(head, x, y + 15, 22, theme.ink, align="center", bold=True)
        y += 30
    for line in lines:
        gui.text(line, x, y + 10, TEXT, theme.soft, align="center")
        y += 19
    for number, (label, note, choose) in enumerate(banner.options):
        place = Box(box.x + 14, y + 8 + OPTION * number, width - 28, OPTION - 6)
        gui.rect(*place, theme.hover if gui.over(place) else theme.control, radius=7)
        gui.text(str(number + 1), place.x + 18, place.centre[1], 18, theme.blue, align="center")
        gui.text(label, place.x + 38, place.y + 14, TEXT, theme.ink, bold=True)
        gui.fitted(note, place.x + 38, place.y + 31, place.width - 42)
        gui.hotspots.append(Hotspot(label, place, click=choose))
    if banner.progress is not None:
        gui.rect(box.x + 20, y + 6, width - 40, 5, theme.control, radius=2)
        gui.rect(box.x + 20, y + 6, (width - 40) * banner.progress, 5, theme.blue, radius=2)
    return box


def _round_off(gui: Gui, box: Box) -> None:
    """Cover the corners with the outside of a ring."""
    corner, edge = round(10 * gui.scale), gui.pixels(*box)
    ring = surfaces.disc(2 * corner, corner, theme.page)
    for x, from_x in ((edge.left, corner), (edge.right - corner, 2 * corner)):
        for y, from_y in ((edge.top, corner), (edge.bottom - corner, 2 * corner)):
            gui.surface.blit(ring, (x, y), (from_x, from_y, corner, corner))

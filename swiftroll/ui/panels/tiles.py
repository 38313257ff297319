"""The big numbers."""

import numpy as np

from swiftroll.engine.figures import figure
from swiftroll.ui.activities.views import StageView, Tile, WindowView
from swiftroll.ui.drawing.gui import Gui
from swiftroll.ui.drawing.layout import Box
from swiftroll.ui.drawing.theme import theme
from swiftroll.ui.panels.base import Part


def _alive(stage: StageView) -> Tile:
    alive, everyone = np.count_nonzero(stage.crowd.alive), stage.population
    if stage.has_person:
        return Tile(("Ghosts alive", "Ghosts"), f"{alive - stage.focus_alive:,} / {everyone - 1:,}")
    course = stage.crowd.course + 1
    labels = f"Alive on course {course} of {stage.courses}", f"Alive, course {course}", "Alive"
    return Tile(labels, f"{alive:,} / {everyone:,}")


class Tiles(Part):
    def redraw_key(self, view: WindowView) -> list[Tile]:
        stage, score = view.stage, view.population.champion_score
        tiles = list(view.population.counters)
        if view.run and not stage.scene.opponent and not stage.standings:
            tiles.append(_alive(stage))
        labels = ("Champion, on unseen courses", "Champion, unseen", "Champion")
        tiles += [*stage.tiles, Tile(labels, "–" if score is None else figure(score))]
        if stage.ceiling and stage.ceiling < 0:
            tiles.append(Tile(("The best possible", "The best"), figure(stage.ceiling)))
        elif stage.ceiling:
            share = "–" if score is None else f"{int(100 * score / stage.ceiling)} %"
            tiles.append(Tile(("Of the best possible", "Of the best"), share))
        return tiles[:4]

    def draw(self, gui: Gui, box: Box, view: WindowView) -> None:
        tiles = self.redraw_key(view)
        if box.height > max(box.width * 0.9, 220):
            boxes = box.rows(*[1] * len(tiles), gap=6)
        elif box.height > 100 and len(tiles) > 2:
            upper, lower = box.rows(1, 1)
            boxes = upper.columns(1, 1) + lower.columns(*[1] * (len(tiles) - 2))
        else:
            boxes = box.columns(*[1] * len(tiles))
        for (labels, value), tile in zip(tiles, boxes, strict=True):
            gui.card(tile)
            x, y, room = tile.x + 12, tile.centre[1], tile.width - 18
            largest = min(32, tile.height * 0.4)
            label = gui.first_that_fits(room, *labels) or labels[-1]
            gui.fitted(label, x, y - largest * 0.6, room)
            # Sized for the widest digits, so that the value does not jitter as it changes.
            size = min(
                largest,
                largest * room / max(1, gui.width_of("0" * len(value), largest, True) * 0.9),
            )
            gui.text(gui.shorten(value, size, room, True), x, y + 8, size, theme.ink, bold=True)

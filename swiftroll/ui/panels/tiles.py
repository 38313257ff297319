"""The big numbers."""

import numpy as np

from swiftroll.engine.figures import figure
from swiftroll.engine.scene import INK
from swiftroll.ui.activities.playback import Playback
from swiftroll.ui.activities.training import Past, Training
from swiftroll.ui.drawing.gui import Gui
from swiftroll.ui.drawing.layout import Box
from swiftroll.ui.panels.base import Part

Tile = tuple[tuple[str, ...], str]
"""Labels from the longest to the shortest, and the value."""


def _alive(playback: Playback) -> Tile:
    alive, everyone = (
        np.count_nonzero(playback.visible.alive[:, playback.course]),
        len(playback.colours),
    )
    if playback.human is not None:
        return ("Ghosts alive", "Ghosts"), f"{alive - playback.focus_alive:,} / {everyone - 1:,}"
    course, courses = playback.course + 1, len(playback.episode.seeds)
    labels = f"Alive on course {course} of {courses}", f"Alive, course {course}", "Alive"
    return labels, f"{alive:,} / {everyone:,}"


class Tiles(Part):
    def redraw_key(self) -> list[Tile]:
        base, activity = self.bench.base, self.bench.activity
        playback = activity.playback
        own = activity.scene.tiles(playback.visible.game, playback.view())
        tiles: list[Tile] = [((label,), value) for label, value in own[:3]]
        labels: tuple[str, ...]
        if isinstance(base, Training):
            labels = (
                ("Generation, as it was", "Replay") if isinstance(base, Past) else ("Generation",)
            )
            tiles.insert(0, (labels, f"{base.generation:,}"))
            champion = base.run.champion
            if not activity.scene.opponent:
                tiles.insert(1, _alive(playback))
        else:
            champion = base.champion
            tiles.insert(0, (("Course",), f"{base.course:,}"))
            tiles.insert(1, (("From generation", "Generation"), f"{champion.generation:,}"))
        labels = ("Champion, on unseen courses", "Champion, unseen", "Champion")
        tiles.append((labels, figure(champion.score) if champion else "–"))
        if ceiling := playback.episode.setup.ceiling:
            share = f"{int(100 * champion.score / ceiling)} %" if champion else "–"
            tiles.append((("Of the best possible", "Of the best"), share))
        return tiles[:4]

    def draw(self, gui: Gui, box: Box) -> None:
        tiles = self.redraw_key()
        if box.height > 120 and len(tiles) > 2:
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
            gui.text(gui.shorten(value, size, room, True), x, y + 8, size, INK, bold=True)

"""Draws a network: weights as colour and width, activations as fill."""

import numpy as np
import pygame

from swiftroll.engine.arrays import Floats
from swiftroll.engine.policy import Diagram
from swiftroll.engine.scene import MUTED
from swiftroll.ui.drawing import theme
from swiftroll.ui.drawing.layout import Box
from swiftroll.ui.drawing.painter import Painter

MAX_EDGES = 260
MAX_NODES_PER_COLUMN = 64


class Wiring:
    """One network's picture. The weights stand still, so they are drawn once."""

    def __init__(self, diagram: Diagram, box: Box, gui: Painter) -> None:
        columns = np.unique(diagram.columns, return_inverse=True)[1]
        sizes = np.bincount(columns)
        order = np.argsort(columns, kind="stable")
        rank = np.empty(len(columns))
        rank[order] = np.arange(len(columns)) - (sizes.cumsum() - sizes)[columns[order]]
        pitch = np.minimum(box.height / sizes, 46)[columns]
        self.radii = np.clip(pitch * 0.36, 1.5, 8)
        self.x = box.x + 9 + (box.width - 18) * columns / max(len(sizes) - 1, 1)
        self.y = box.centre[1] + (rank - (sizes[columns] - 1) / 2) * pitch
        stride = np.ceil(sizes / MAX_NODES_PER_COLUMN)[columns]
        self._drawn = np.flatnonzero(rank % stride == 0)
        self._place = gui.pixels(*box)
        self._picture = pygame.Surface(self._place.size, depth=32)
        self._picture.fill(theme.PANEL)
        self._wire(Painter(self._picture, gui.scale, (-self._place.x, -self._place.y)), diagram)

    def _wire(self, painter: Painter, diagram: Diagram) -> None:
        strength = np.abs(diagram.weights)
        strength = strength / max(strength.max(initial=0), 1e-6)
        points = np.stack([self.x, self.y], axis=1).tolist()
        for edge in np.argsort(strength)[-MAX_EDGES:].tolist():
            level = float(strength[edge])
            colour = theme.signed(np.sign(diagram.weights[edge]) * (0.12 + 0.88 * level))
            start, end = points[diagram.sources[edge]], points[diagram.targets[edge]]
            painter.line(start, end, colour, 0.6 + 2.2 * level**2)

    def draw(self, gui: Painter, values: Floats) -> None:
        gui.surface.blit(self._picture, self._place)
        nodes = (part[self._drawn].tolist() for part in (self.x, self.y, self.radii, values))
        for x, y, radius, value in zip(*nodes, strict=True):
            gui.circle(x, y, radius, theme.signed(value))
            if radius > 3:
                gui.circle(x, y, radius, MUTED, outline=1)

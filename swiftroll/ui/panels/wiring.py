"""Draws a network: faintly all of it, and brightly the paths that drive its present decision."""

import numpy as np
import pygame

from swiftroll.engine.actions import Choice
from swiftroll.engine.arrays import Floats
from swiftroll.engine.policy import Diagram
from swiftroll.engine.scene import mix
from swiftroll.ui.drawing.layout import Box
from swiftroll.ui.drawing.painter import Painter
from swiftroll.ui.drawing.theme import theme

MAX_EDGES, MAX_LOOPS = 260, 16
MAX_NODES_PER_COLUMN = 64
BRIGHT_PATHS = 14


def influence(diagram: Diagram) -> Floats:
    """How much of the decision comes through each link.

    The deciding outputs' share is handed back, neuron by neuron, to its links by what each brings.
    """
    columns, targets = diagram.columns, diagram.targets
    brought = abs(diagram.weights * diagram.values[diagram.sources]) * ~diagram.delayed
    share = brought / np.bincount(targets, brought, len(columns))[targets].clip(1e-9)
    relevance = np.zeros(len(columns))
    outputs = np.flatnonzero(columns == columns.max())
    sizes = [len(part.options) if isinstance(part, Choice) else 1 for part in diagram.parts]
    for rivals in np.split(outputs, np.cumsum(sizes[:-1], dtype=int)):
        relevance[rivals[diagram.values[rivals].argmax()]] = 1
    through = np.zeros(len(targets))
    for column in range(columns.max(), 0, -1):
        into = columns[targets] == column
        through[into] = relevance[targets[into]] * share[into]
        relevance += np.bincount(diagram.sources[into], through[into], len(columns))
    return through


def driving_links(diagram: Diagram, through: Floats) -> list[int]:
    """The strongest, such that each leads on to an output and back to an input."""
    chosen: list[int] = []
    strongest_first = np.argsort(-through, kind="stable")[: np.count_nonzero(through)]
    sources, targets = diagram.sources[strongest_first], diagram.targets[strongest_first]
    reached = diagram.columns == diagram.columns.max()
    is_free = np.ones(len(strongest_first), bool)
    while len(chosen) < BRIGHT_PATHS and len(ways := np.flatnonzero(reached[targets] & is_free)):
        while len(ways) and is_free[at := ways[0]]:
            is_free[at], reached[sources[at]] = False, True
            chosen.append(int(strongest_first[at]))
            ways = np.flatnonzero(targets == sources[at])
    return chosen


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
        self._sampled = rank % stride == 0
        self._box = box
        self._inputs = columns == 0
        self._place = gui.pixels(*box)
        self._picture = pygame.Surface(self._place.size, depth=32)
        self._picture.fill(theme.panel)
        self._wire(Painter(self._picture, gui.scale, (-self._place.x, -self._place.y)), diagram)

    def _wire(self, painter: Painter, diagram: Diagram) -> None:
        strength = np.abs(diagram.weights)
        strength = strength / max(strength.max(initial=0), 1e-6)
        points = np.stack([self.x, self.y], axis=1).tolist()
        weakest_first = np.argsort(strength)
        loops = diagram.delayed[weakest_first]
        for edge in weakest_first[~loops][-MAX_EDGES:].tolist():
            level = float(strength[edge])
            colour = theme.signed(np.sign(diagram.weights[edge]) * (0.07 + 0.16 * level))
            start, end = points[diagram.sources[edge]], points[diagram.targets[edge]]
            painter.line(start, end, colour)
        for edge in weakest_first[loops][-MAX_LOOPS:].tolist():
            level = float(strength[edge] / strength[diagram.delayed].max().clip(1e-6))
            colour = mix(theme.panel, theme.purple, 0.35 + 0.65 * level)
            x, y = self._arc(int(diagram.sources[edge]), int(diagram.targets[edge]))
            painter.curve(x, y, colour, 1 + level)

    def _arc(self, source: int, target: int) -> tuple[Floats, Floats]:
        """A loop bows out to one side of the straight line, and the way back to the other."""
        ends = self.x + 1j * self.y
        start, end, along = ends[source], ends[target], np.linspace(0, 1, 25)
        if source == target:
            size = max(self.radii[source], 4)
            side = 1j if start.imag < self._box.centre[1] else -1j  # Where there is room.
            points = start + size * (1.2 * side - 0.4 + 0.85 * np.exp(2j * np.pi * along))
        else:
            bow = 1j * (end - start) * min(0.35, (14 + abs(end - start) / 6) / abs(end - start))
            points = start + (end - start) * along + bow * np.sin(np.pi * along)
        left, top, width, height = self._box
        return points.real.clip(left + 1, left + width - 1), points.imag.clip(top + 1, top + height)

    def draw(self, gui: Painter, diagram: Diagram) -> None:
        gui.surface.blit(self._picture, self._place)
        values, through = diagram.values, influence(diagram)
        for link in sorted(driving_links(diagram, through), key=lambda link: through[link]):
            source, target = diagram.sources[link], diagram.targets[link]
            level = float(np.sqrt(through[link] / through.max()))
            push = np.sign(diagram.weights[link] * values[source])
            ends = (self.x[source], self.y[source]), (self.x[target], self.y[target])
            gui.line(*ends, theme.signed(push * (0.5 + 0.5 * level)), 1 + 3 * level)
        # Among very many inputs, the few that are on must not be skipped.
        on = self._inputs & (values != 0)
        drawn = (
            self._sampled | on if np.count_nonzero(on) <= MAX_NODES_PER_COLUMN else self._sampled
        )
        nodes = (part[drawn].tolist() for part in (self.x, self.y, self.radii, values))
        for x, y, radius, value in zip(*nodes, strict=True):
            gui.circle(x, y, radius, theme.signed(value))
            if radius > 3:
                gui.circle(x, y, radius, theme.muted, outline=1)

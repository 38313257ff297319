"""Draws a child's genes: which parent gave each, and what mutation then did."""

import math
from collections import Counter

import numpy as np
import pygame

from swiftroll.engine.arrays import Bools, Ints
from swiftroll.engine.scene import Colour, mix
from swiftroll.engine.teaching import Birth, Growth
from swiftroll.ui.drawing.gui import SMALL, TEXT, Gui
from swiftroll.ui.drawing.layout import Box
from swiftroll.ui.drawing.theme import theme

LABEL, CELL = 84, 68
CARD = 150, 42


def parent_colours() -> tuple[Colour, Colour]:
    return theme.blue, theme.orange


def gene(value: float) -> str:
    if math.isnan(value):
        return "none"
    return f"{value:.{2 if abs(value) < 100 else 0}f}".replace("-", "−")


def draw_strip(gui: Gui, box: Box, from_second: Bools, mutated: Ints) -> None:
    """A whole genome, in its parents' colours, with a tick at each mutation."""
    palette = np.array([mix(colour, theme.panel, 0.3) for colour in parent_colours()], np.uint8)
    genes = np.repeat(palette[from_second.astype(int)][:, None], 3, axis=1)
    genes[mutated, :2] = theme.ink
    place = gui.pixels(*box)
    gui.surface.blit(
        pygame.transform.scale(pygame.surfarray.make_surface(genes), place.size), place
    )


def draw_crossover(gui: Gui, box: Box, birth: Birth) -> None:
    """The whole genome, and under it a stretch of it gene by gene."""
    had = np.flatnonzero(~np.isnan(birth.crossed))
    count = min(len(had), int((box.width - LABEL) // CELL))
    changes = np.flatnonzero(np.diff(birth.from_second[had]))
    first = min(max(int(changes[0]) - count // 2, 0), len(had) - count) if len(changes) else 0
    strip = Box(box.x + LABEL, box.y + 4, box.width - LABEL, 16)
    gui.text("all genes", box.x, strip.centre[1], SMALL, theme.muted)
    draw_strip(gui, strip, birth.from_second[had], had[:0])
    left, width = strip.x + strip.width * first / len(had), strip.width * count / len(had)
    gui.rect(left, strip.y - 3, max(width, 4), 22, theme.ink, radius=3, outline=2)
    table = box.inset(0, 44, 0, 0)
    rows = table._replace(height=min(table.height, 230)).rows(
        *[1] * (len(birth.parents) + 1), gap=8
    )
    names = [*(f"player {parent + 1}" for parent in birth.parents), "the child"]
    inks = [*parent_colours()[: len(birth.parents)], theme.ink]
    genomes = [*birth.genomes, birth.crossed]
    for number, (row, name, ink, genome) in enumerate(zip(rows, names, inks, genomes, strict=True)):
        gui.text(name, row.x, row.centre[1], TEXT, ink, bold=True)
        cells = row.inset(LABEL, 0, 0, 0).columns(*[1] * count, gap=4)
        for at, cell in zip(had[first:].tolist(), cells, strict=False):
            giver = int(birth.from_second[at])
            is_passed = number in (giver, len(birth.parents))
            gui.rect(*cell, parent_colours()[giver] if is_passed else theme.grid, radius=6)
            colour = theme.on_accent if is_passed else theme.muted
            gui.text(gene(genome[at]), *cell.centre, TEXT, colour, align="center", bold=is_passed)
            if not number:
                label = gui.first_that_fits(cell.width + 2, birth.gene_name(at))
                gui.text(label, cell.centre[0], cell.y - 9, SMALL, theme.muted, align="center")


def draw_mutations(gui: Gui, box: Box, birth: Birth) -> str:
    """Returns them in words."""
    new, cut = np.isnan(birth.crossed), np.isnan(birth.child)
    mutated = sorted(birth.mutated.tolist(), key=lambda at: not (new[at] or cut[at]))
    changed = sum(not (new[at] or cut[at]) for at in mutated)
    told = (
        f"Mutation changes {changed:,} of the child's {np.count_nonzero(~new):,} genes at random."
    )
    if birth.growth:
        box, picture = box.columns(1, 1, gap=24)
        told += _growth(gui, picture, birth, birth.growth)
    draw_strip(gui, Box(box.x, box.y + 4, box.width, 16), birth.from_second, birth.mutated)
    for at, card in zip(mutated, box.inset(0, 30, 0, 0).grid(*CARD), strict=False):
        gui.rect(*card, theme.grid, radius=7)
        x, y, before = card.x + 10, card.centre[1] + 7, f"{gene(birth.crossed[at])}  to  "
        gui.text(birth.gene_name(at), x, y - 15, SMALL, theme.muted)
        gui.text(before, x, y, TEXT, theme.soft)
        ink = theme.green if new[at] else theme.red if cut[at] else theme.yellow
        gui.text(gene(birth.child[at]), x + gui.width_of(before, TEXT), y, TEXT, ink, bold=True)
    if not mutated:
        return "This child was not mutated. Up and Down show the others."
    return f"{told} Only mutation brings anything new."


def _growth(gui: Gui, box: Box, birth: Birth, growth: Growth) -> str:
    """The child's network: what it has gained in green, and what it has lost in red."""
    sizes, seen, last = (
        Counter(growth.columns.values()),
        Counter[int](),
        max(growth.columns.values()),
    )
    places, radius = {}, min(box.height / max(sizes.values()) * 0.45, 11)
    for node, column in growth.columns.items():
        # Neighbouring columns are shifted apart, or a link past a neuron would run through it.
        shift = 0.18 * (-1) ** column * (0 < column < last)
        y = box.y + box.height * (seen[column] + 0.5 + shift) / sizes[column]
        places[node] = box.x + 14 + (box.width - 28) * column / last, y
        seen[column] += 1
    new, cut = np.isnan(birth.crossed), np.isnan(birth.child)
    old_nodes = {node for at in np.flatnonzero(~new).tolist() for node in growth.links[at]}
    for at in np.argsort(new | cut, kind="stable").tolist():
        source, target = growth.links[at]
        if source in places and not (new[at] and cut[at]):
            usual = mix(theme.panel, theme.muted, 0.45)
            colour = theme.green if new[at] else theme.red if cut[at] else usual
            gui.line(places[source], places[target], colour, 3 if new[at] or cut[at] else 1)
    grown = [node for node, column in growth.columns.items() if column and node not in old_nodes]
    for node, (x, y) in places.items():
        gui.circle(x, y, radius, theme.green if node in grown else theme.hover)
        if radius >= 8:
            ink = theme.on_accent if node in grown else theme.ink
            gui.text(str(node + 1), x, y, 10, ink, align="center", optional=True)
    gained = any(
        set(growth.links[at]).isdisjoint(grown) for at in np.flatnonzero(new & ~cut).tolist()
    )
    lost = np.count_nonzero(cut & ~new) > len(grown)
    return (
        " A new neuron splits a link in two." * bool(grown)
        + " A new link joins two nodes." * bool(gained)
        + " A link is cut." * bool(lost)
    )

"""Draws each step of breeding: the ranking above, and below it what the step does."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from swiftroll.engine.figures import figure
from swiftroll.engine.scene import Colour, mix
from swiftroll.engine.teaching import Birth, Breeding
from swiftroll.ui.activities.views import BreedingView
from swiftroll.ui.drawing.gui import SMALL, TEXT, Gui, Hotspot
from swiftroll.ui.drawing.layout import Box
from swiftroll.ui.drawing.theme import theme
from swiftroll.ui.panels.genes import draw_crossover, draw_mutations, parent_colours

RANK, KEEP, CHOOSE, CROSS, MUTATE, REPLACE = range(6)
MAX_BARS, MAX_DOTS = 500, 1000
CARD = 116, 42


def draw_birth(gui: Gui, box: Box, tour: BreedingView, story: Breeding) -> str:
    """Returns the step in words."""
    birth, step = tour.birth, tour.step
    assert birth
    above, below = box.rows(0.42, 0.58) if step < CROSS else box.rows(0.26, 0.74)
    ranking = np.argsort(-story.fitness, kind="stable").tolist()
    marks = dict(zip(birth.parents, parent_colours(), strict=False)) if step >= CHOOSE else {}
    pool = [player for candidates in birth.candidates for player in candidates]
    lit = {RANK: ranking, KEEP: story.kept, CHOOSE: pool}.get(step, birth.parents)
    _ranking(gui, above, story, ranking, set(lit), marks)
    child, parents = f"player {tour.child + 1}", " and ".join(str(one + 1) for one in birth.parents)
    if step == RANK:
        _cards(gui, below, "The fittest", story, ranking, {})
        return (
            f"All {len(ranking):,} have played, and stand here by their fitness: from "
            f"{figure(story.fitness.max())} down to {figure(story.fitness.min())}."
        )
    if step == KEEP:
        _cards(gui, below, f"{len(story.kept):,} are kept", story, story.kept, {})
        return f"{story.who_is_kept} Children will take the other {len(story.children):,} places."
    if step == CHOOSE:
        rows = zip(
            below.rows(1, 1), birth.parents, birth.candidates, parent_colours(), strict=False
        )
        for row, parent, candidates, colour in rows:
            heading = f"Player {parent + 1}, out of these {len(candidates):,}"
            fittest_first = sorted(candidates, key=lambda one: -story.fitness[one])
            _cards(gui, row, heading, story, fittest_first, {parent: colour})
        whose = f"players {parents}" if len(birth.parents) > 1 else f"player {parents} alone"
        return f"{story.how_parents_are_chosen} This child takes its genes from {whose}."
    if step == CROSS:
        draw_crossover(gui, below, birth)
        return _crossover_in_words(birth)
    if step == MUTATE:
        return draw_mutations(gui, below, birth)
    _generation(gui, below, tour)
    return (
        f"The child is {child} of generation {tour.generation:,}. Every other child was made the "
        "same way. Those with a border were kept. Now all of them play, and it begins again."
    )


def _crossover_in_words(birth: Birth) -> str:
    genes, second = np.count_nonzero(~np.isnan(birth.crossed)), np.count_nonzero(birth.from_second)
    if len(birth.parents) == 1:
        return f"This child has one parent, so it begins as a copy of all {genes:,} of its genes."
    return (
        f"A gene is one number of the genome. The child takes {genes - second:,} from player "
        f"{birth.parents[0] + 1}, and {second:,} from player {birth.parents[1] + 1}. Crossover "
        "only mixes what is there."
    )


def _colour(story: Breeding, player: int) -> Colour:
    return theme.legible(tuple(story.colours[player].tolist()))


def _ranking(
    gui: Gui,
    box: Box,
    story: Breeding,
    ranking: list[int],
    lit: set[int],
    marks: Mapping[int, Colour],
) -> None:
    low, high = float(story.fitness.min(initial=0)), float(story.fitness.max(initial=0))
    area = box.inset(gui.width_of(figure(max(high, -low)), SMALL) + 16, 12, 0, 16)
    gui.text(figure(high), area.x - 6, area.y, SMALL, theme.muted, align="right")
    gui.text(figure(low), area.x - 6, area.bottom, SMALL, theme.muted, align="right", optional=True)
    gui.text("fittest", area.x, box.bottom - 6, SMALL, theme.muted, optional=True)
    gui.text("least fit", area.right, box.bottom - 6, SMALL, theme.muted, align="right")
    pitch, stride = area.width / len(ranking), math.ceil(len(ranking) / MAX_BARS)
    ranks = [*range(0, len(ranking), stride)]
    ranks += [rank for rank, one in enumerate(ranking) if one in lit][:MAX_BARS] * (stride > 1)
    for rank in ranks:
        player, x = ranking[rank], area.x + rank * pitch
        height = max(2, area.height * (story.fitness[player] - low) / ((high - low) or 1))
        colour = mix(theme.panel, _colour(story, player), 1 if player in lit else 0.3)
        width = max(pitch * stride - (pitch > 3), 1)
        gui.rect(min(x, area.right - width), area.bottom - height, width, height, colour)
        if player in marks:
            gui.arrow(x + pitch / 2, area.bottom - height - 7, 1, marks[player])
    if gui.mouse and gui.over(area):
        rank = min(int((gui.mouse[0] - area.x) / pitch), len(ranking) - 1)
        tip = f"Player {ranking[rank] + 1}\nrank {rank + 1}, fitness "
        gui.hotspots.append(Hotspot("chart", area, tip + figure(story.fitness[ranking[rank]])))


def _cards(
    gui: Gui,
    box: Box,
    heading: str,
    story: Breeding,
    players: Sequence[int],
    marks: Mapping[int, Colour],
) -> None:
    gui.text(heading, box.x, box.y + 9, TEXT, next(iter(marks.values()), theme.soft), bold=True)
    places = box.inset(0, 21, 0, 0).grid(*CARD)
    shown = list(players[: len(places)])
    for chosen in marks.keys() - set(shown):
        shown[-1] = chosen
    for player, card in zip(shown, places, strict=False):
        gui.rect(*card, theme.grid, radius=7)
        if player in marks:
            gui.rect(*card, marks[player], radius=7, outline=2)
        x, y = card.x + 32, card.centre[1]
        gui.circle(card.x + 17, y, 8, _colour(story, player))
        gui.text(f"player {player + 1}", x, y - 8, SMALL, theme.muted)
        gui.text(figure(story.fitness[player]), x, y + 7, TEXT, theme.ink, bold=True)


def _generation(gui: Gui, box: Box, tour: BreedingView) -> None:
    first = tour.child // MAX_DOTS * MAX_DOTS
    players = range(first, min(first + MAX_DOTS, len(tour.colours)))
    pitch = min(math.sqrt(box.width * box.height / len(players)), 60)
    while int(box.width // pitch) * int(box.height // pitch) < len(players):
        pitch *= 0.96
    for place, player in enumerate(players):
        row, column = divmod(place, int(box.width // pitch))
        x, y = box.x + (column + 0.5) * pitch, box.y + (row + 0.5) * pitch
        gui.circle(x, y, pitch * 0.3, theme.legible(tuple(tour.colours[player].tolist())))
        if tour.veterans[player]:
            gui.circle(x, y, pitch * 0.33, theme.ink, outline=2)
        if player == tour.child:
            gui.circle(x, y, pitch * 0.5, theme.yellow, outline=3)

"""Draws a Gaussian search along two of its weights: its samples, and how they move it."""

from collections.abc import Callable

import numpy as np

from swiftroll.engine.arrays import Floats
from swiftroll.engine.figures import figure
from swiftroll.engine.scene import mix
from swiftroll.engine.teaching import Blob, Cloud
from swiftroll.ui.drawing.gui import SMALL, Gui
from swiftroll.ui.drawing.layout import Box
from swiftroll.ui.drawing.theme import theme
from swiftroll.ui.panels.chart import Chart

SAMPLE, RANK, MOVE, RESHAPE, SO_FAR = range(5)
MAX_DOTS = 600


def outline(blob: Blob) -> Floats:
    """(points, 2): the ellipse at two standard deviations."""
    variances, directions = np.linalg.eigh(blob.covariance)
    angles = np.linspace(0, 2 * np.pi, 73)
    circle = np.stack([np.cos(angles), np.sin(angles)], axis=1)
    return np.asarray(blob.mean + 2 * circle * np.sqrt(variances.clip(0)) @ directions.T)


def draw_cloud(gui: Gui, box: Box, cloud: Cloud, step: int) -> str:
    """Returns the step in words."""
    plane, side = box.columns(0.62, 0.38, gap=24)
    *_, before, after = cloud.trail
    blobs = cloud.trail if step == SO_FAR else [before, after]
    to_screen = _axes(gui, plane, cloud, np.vstack([cloud.samples, *map(outline, blobs)]))
    if step == SO_FAR:
        for age, blob in enumerate(blobs):
            colour = mix(theme.panel, theme.blue, 0.15 + 0.6 * age / len(blobs))
            gui.curve(*to_screen(outline(blob)), colour, 1)
        gui.curve(*to_screen(np.array([blob.mean for blob in blobs])), theme.yellow)
    else:
        ranking = np.argsort(-cloud.fitness, kind="stable")
        xs, ys = to_screen(cloud.samples[ranking])
        for rank in range(len(ranking))[:: -(1 + len(ranking) // MAX_DOTS)]:
            merit = max(0, 1 - rank / (len(ranking) // 2)) if step >= RANK else 0
            colour = theme.green if merit else mix(theme.panel, theme.muted, 0.7)
            gui.circle(xs[rank], ys[rank], 3.5 + 4 * merit, colour)
        gui.curve(*to_screen(outline(before)), theme.blue)
    (old_x, new_x), (old_y, new_y) = to_screen(np.array([before.mean, after.mean]))
    gui.circle(old_x, old_y, 5, theme.blue)
    if step >= MOVE:
        gui.line((old_x, old_y), (new_x, new_y), theme.yellow, 3)
        gui.circle(new_x, new_y, 5, theme.yellow)
    if step >= RESHAPE:
        gui.curve(*to_screen(outline(after)), theme.yellow)
    sizes = np.array([blob.step_size for blob in cloud.trail])
    gui.text("Step size", side.x, side.y + 6, SMALL, theme.soft)
    chart = Chart(gui, side.inset(0, 18, 0, 0), len(sizes), 0, sizes.max(), "latest generations")
    chart.line(sizes, theme.blue)
    return _in_words(cloud, step)


def _axes(
    gui: Gui, box: Box, cloud: Cloud, points: Floats
) -> Callable[[Floats], tuple[Floats, Floats]]:
    """Both have one scale, so that a round cloud looks round."""
    area, low, high = box.inset(0, 18, 0, 18), points.min(axis=0), points.max(axis=0)
    scale = 0.94 / max(*(high - low) / (area.width, area.height), 1e-12)
    gui.rect(*area, theme.grid, radius=8, outline=1)
    across, up = (f"weight {weight + 1}" for weight in cloud.weights)
    gui.text(f"up: {up}", box.x, box.y + 6, SMALL, theme.muted)
    wide = f"across: {across}, over a width of {figure(area.width / scale)}"
    gui.text(wide, box.right, box.bottom - 6, SMALL, theme.muted, align="right")

    def to_screen(points: Floats) -> tuple[Floats, Floats]:
        x, y = ((points - (low + high) / 2) * scale).T
        return area.centre[0] + x, area.centre[1] - y

    return to_screen


def _in_words(cloud: Cloud, step: int) -> str:
    *_, before, after = cloud.trail
    sizes = f"from {figure(before.step_size)} to {figure(after.step_size)}"
    if step in (MOVE, RESHAPE) and not after.mean.any():
        return "This search had stopped gaining, so it starts afresh from weights of zero."
    return (
        f"There are no parents. All {len(cloud.fitness):,} players were drawn from the blue "
        "Gaussian. Each dot is a whole network, seen along two of its weights.",
        f"They have played, with a fitness from {figure(cloud.fitness.max())} down to "
        f"{figure(cloud.fitness.min())}. The better half are green, and a larger one counts more.",
        "The mean moves to the weighted middle of the better half.",
        f"The cloud stretches along its good steps, and its step size goes {sizes}. It grows while "
        "the mean keeps to one direction, and shrinks as it closes in.",
        f"The cloud in each of the last {len(cloud.trail)} generations, and the path of its mean.",
    )[step]

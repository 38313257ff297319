"""Where everything goes, for any window and any shape of stage. Units are scaled pixels."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

GAP = 10
ROOMY = (1280, 800)
"""A larger window shows the same layout, magnified."""
LARGE_TEXT = (864, 540)
SMALLEST = (1024, 640)


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    def holds(self, point: tuple[float, float]) -> bool:
        return self.x <= point[0] < self.right and self.y <= point[1] < self.bottom

    def inset(self, left: float, top: float, right: float, bottom: float) -> "Box":
        return Box(
            self.x + left, self.y + top, self.width - left - right, self.height - top - bottom
        )

    def columns(self, *weights: float, gap: float = GAP) -> list["Box"]:
        return [Box(x, self.y, w, self.height) for x, w in _share(self.x, self.width, weights, gap)]

    def rows(self, *weights: float, gap: float = GAP) -> list["Box"]:
        return [Box(self.x, y, self.width, h) for y, h in _share(self.y, self.height, weights, gap)]


def _share(
    start: float, length: float, weights: Sequence[float], gap: float
) -> list[tuple[float, float]]:
    unit = (length - gap * (len(weights) - 1)) / sum(weights)
    return [(start + sum(weights[:i]) * unit + i * gap, w * unit) for i, w in enumerate(weights)]


def scale_for(size: tuple[int, int], large_text: bool) -> float:
    def fit(wanted: tuple[int, int]) -> float:
        return min(size[0] / wanted[0], size[1] / wanted[1])

    return fit(LARGE_TEXT) if large_text else max(fit(ROOMY), min(1, fit(SMALLEST)))


Slot = tuple[float, tuple[str, ...]]
"""A share of the room, and the panels that take turns in it."""
Plan = list[tuple[float, list[Slot]]]
"""Columns of slots, each with its share of the width."""

_CHARTS = ("plot", "learning")
_TRAINER = ("families", "trainer")
_TALL: Plan = [
    (0.6, [(0.57, ("brain",)), (0.43, _CHARTS)]),
    (0.4, [(0.57, ("tune",)), (0.43, _TRAINER)]),
]
_WIDE: Plan = [
    (0.39, [(1, ("brain",))]),
    (0.35, [(0.52, _CHARTS), (0.48, _TRAINER)]),
    (0.26, [(1, ("tune",))]),
]
_NARROW: Plan = [(1, [(0.44, ("brain",)), (0.31, (*_CHARTS, *_TRAINER)), (0.25, ("tune",))])]
_CRAMPED: Plan = [(1, [(0.56, ("brain", "tune")), (0.44, (*_CHARTS, *_TRAINER))])]
_CRAMPED_WIDE: Plan = [(1, [(1, ("brain", "tune"))]), (1, [(1, (*_CHARTS, *_TRAINER))])]


@dataclass(frozen=True)
class Layout:
    top: Box
    bottom: Box
    stage: Box
    tiles: Box
    slots: list[tuple[Box, tuple[str, ...]]]


def arrange(width: float, height: float, aspect: float, panels: Collection[str]) -> Layout:
    """`aspect` is the stage's width over its height."""
    top = Box(GAP, GAP, width - 2 * GAP, 32)
    bottom = Box(GAP, height - GAP - 48, top.width, 48)
    body = Box(GAP, top.bottom + GAP, top.width, bottom.y - top.bottom - 2 * GAP)
    cramped = height < SMALLEST[1] - 1
    if aspect >= 2:
        stage_width = min(body.width * 0.72, body.height * 0.43 * aspect)
        stage = Box(body.x, body.y, stage_width, max(stage_width / aspect, 130))
        tiles = Box(stage.right + GAP, body.y, body.width - stage_width - GAP, stage.height)
        rest = body.inset(0, stage.height + GAP, 0, 0)
        plan = _CRAMPED_WIDE if cramped else _WIDE
    else:
        stage = Box(body.x, body.y, min(body.height * aspect, body.width * 0.57), body.height)
        side = body.inset(stage.width + GAP, 0, 0, 0)
        tiles = Box(side.x, side.y, side.width, 64 if height > 700 else 54)
        rest = side.inset(0, tiles.height + GAP, 0, 0)
        plan = _CRAMPED if cramped else _TALL if rest.width >= 680 else _NARROW
    return Layout(top, bottom, stage, tiles, _fill(rest, plan, panels))


def _fill(room: Box, plan: Plan, panels: Collection[str]) -> list[tuple[Box, tuple[str, ...]]]:
    """Slots with nothing to show give their room to their neighbours."""
    columns: Plan = []
    for width, slots in plan:
        kept = [(share, tuple(name for name in names if name in panels)) for share, names in slots]
        if kept := [slot for slot in kept if slot[1]]:
            columns.append((width, kept))
    return [
        (box, names)
        for column, (_, slots) in zip(room.columns(*(w for w, _ in columns)), columns, strict=True)
        for box, (_, names) in zip(column.rows(*(share for share, _ in slots)), slots, strict=True)
    ]

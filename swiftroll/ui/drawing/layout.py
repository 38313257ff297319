"""Where everything goes, for any window and any shape of stage. Units are scaled pixels."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

GAP = 10
ROOMY = (1280, 800)
"""A larger window shows the same layout, magnified."""
LARGE_TEXT = (864, 540)
SMALLEST = (1024, 640)
GUIDE = 76
BESIDE_WIDE_STAGE = 170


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

    def inset(self, left: float, top: float, right: float, bottom: float) -> Box:
        return Box(
            self.x + left, self.y + top, self.width - left - right, self.height - top - bottom
        )

    def columns(self, *weights: float, gap: float = GAP) -> list[Box]:
        return [Box(x, self.y, w, self.height) for x, w in _share(self.x, self.width, weights, gap)]

    def rows(self, *weights: float, gap: float = GAP) -> list[Box]:
        return [Box(self.x, y, self.width, h) for y, h in _share(self.y, self.height, weights, gap)]

    def grid(self, width: float, height: float, gap: float = 5) -> list[Box]:
        """As many boxes of about this size as fit, row by row. There is at least one."""
        across = max(1, int((self.width + gap) // (width + gap)))
        down = max(1, int((self.height + gap) // (height + gap)))
        height = min(height, max(self.height, 30))
        rows = (
            self._replace(y=self.y + row * (height + gap), height=height) for row in range(down)
        )
        return [box for row in rows for box in row.columns(*[1] * across, gap=gap)]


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

_MIND = ("brain", "build")
_CHARTS = ("race", "rating", "plot", "learning")
_TRAINER = ("grid", "families", "trainer")
_TALL: Plan = [
    (0.56, [(0.57, _MIND), (0.43, _CHARTS)]),
    (0.44, [(0.62, ("tune",)), (0.38, _TRAINER)]),
]
_WIDE: Plan = [(0.38, [(1, _MIND)]), (0.34, [(1, (*_CHARTS, *_TRAINER))]), (0.28, [(1, ("tune",))])]
_NARROW: Plan = [(1, [(0.4, _MIND), (0.29, (*_CHARTS, *_TRAINER)), (0.31, ("tune",))])]
_CRAMPED: Plan = [(1, [(0.56, (*_MIND, "tune")), (0.44, (*_CHARTS, *_TRAINER))])]
_CRAMPED_WIDE: Plan = [(1, [(1, (*_MIND, "tune"))]), (1, [(1, (*_CHARTS, *_TRAINER))])]
_BESIDE_UPDATE = ("learning", "brain", "tune")
_UPDATE: Plan = [(1, [(0.56, ("update",)), (0.44, _BESIDE_UPDATE)])]
_UPDATE_WIDE: Plan = [(0.6, [(1, ("update",))]), (0.4, [(1, _BESIDE_UPDATE)])]


@dataclass(frozen=True)
class Layout:
    top: Box
    bottom: Box
    guide: Box | None
    stage: Box | None
    tiles: Box | None
    slots: list[tuple[Box, tuple[str, ...]]]


def arrange(
    width: float, height: float, aspect: float, panels: Collection[str], *, guided: bool = False
) -> Layout:
    """`aspect` is the stage's width over its height."""
    top = Box(GAP, GAP, width - 2 * GAP, 32)
    bottom = Box(GAP, height - GAP - 48, top.width, 48)
    body = Box(GAP, top.bottom + GAP, top.width, bottom.y - top.bottom - 2 * GAP)
    guide = body._replace(height=GUIDE) if guided else None
    body = body.inset(0, (GUIDE + GAP) * guided, 0, 0)
    if "breeding" in panels:
        return Layout(top, bottom, guide, None, None, [(body, ("breeding",))])
    cramped = height < SMALLEST[1] - 1
    if aspect >= 2:
        stage_height = max(min(body.height * 0.52, body.height - 215), 110)
        stage_width = min(body.width - BESIDE_WIDE_STAGE, stage_height * aspect)
        stage = Box(body.x, body.y, stage_width, stage_width / aspect)
        tiles = Box(stage.right + GAP, body.y, body.width - stage_width - GAP, stage.height)
        rest = body.inset(0, stage.height + GAP, 0, 0)
        plan = _UPDATE_WIDE if "update" in panels else _CRAMPED_WIDE if cramped else _WIDE
        if tiles.width >= 380 and tiles.height >= 200:
            # There is too much room beside the stage for four numbers, so the charts move up.
            charts = _fill(tiles.inset(0, 54 + GAP, 0, 0), [(1, [(1, _CHARTS)])], panels)
            others = _fill(rest, plan, [name for name in panels if name not in _CHARTS])
            tiles = tiles._replace(height=54) if charts else tiles
            return Layout(top, bottom, guide, stage, tiles, charts + others)
    else:
        stage = Box(body.x, body.y, min(body.height * aspect, body.width * 0.57), body.height)
        side = body.inset(stage.width + GAP, 0, 0, 0)
        tiles = Box(side.x, side.y, side.width, 64 if height > 700 else 54)
        rest = side.inset(0, tiles.height + GAP, 0, 0)
        roomy = _TALL if rest.width >= 680 else _NARROW if rest.height >= 560 else _CRAMPED
        plan = _UPDATE if "update" in panels else _CRAMPED if cramped else roomy
    return Layout(top, bottom, guide, stage, tiles, _fill(rest, plan, panels))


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

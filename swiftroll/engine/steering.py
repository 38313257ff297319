"""What a person is doing, and the action that it makes in a game that has no keys of its own."""

from dataclasses import dataclass

from swiftroll.engine.actions import ActionSpace, Axis, Part, nearest_to_zero

Point = tuple[float, float]
KEYS = (("left", "right"), ("down", "up"), ("", "space"))
"""For each of the first parts of an action: the key for its low end, and for its high end."""


@dataclass(frozen=True)
class Controls:
    """What a person is doing. Keys are `left`, `right`, `up`, `down` and `space`."""

    held: frozenset[str] = frozenset()
    pressed: frozenset[str] = frozenset()
    """Keys that went down since the last frame."""
    pointer: Point | None = None
    """The mouse in the scene's coordinates, while it is over the stage."""
    pointer_moved: bool = False
    pointer_held: bool = False
    clicked: bool = False


def steer(space: ActionSpace, controls: Controls, size: Point) -> list[float]:
    """A value for each part. Keys give its ends, and the held mouse anything between them."""
    values = [_at_rest(part) for part in space.parts]
    for at, (part, (lower, higher)) in enumerate(zip(space.parts, KEYS, strict=False)):
        if lower in controls.held:
            values[at] = part.low
        elif higher in controls.held:
            values[at] = part.high
    if controls.pointer and controls.pointer_held:
        shares = controls.pointer[0] / size[0], 1 - controls.pointer[1] / size[1]
        for at, (part, share) in enumerate(zip(space.parts, shares, strict=False)):
            value = min(max(part.low + share * (part.high - part.low), part.low), part.high)
            values[at] = value if isinstance(part, Axis) else round(value)
    return values


def _at_rest(part: Part) -> float:
    return nearest_to_zero(part) if isinstance(part, Axis) else part.high // 2


def steering_hint(space: ActionSpace) -> str:
    if not space.has_parts:
        return "Left is the first action and right the last. No key is the middle one"
    keys = "Left and right", "Down and up", "Space"
    said = [f"{key}: {part.name}" for key, part in zip(keys, space.parts, strict=False)]
    return f"{'. '.join(said)}. Or hold the mouse"

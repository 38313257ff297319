"""A task's observation space as a row of numbers, with a name and a range for each."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from gymnasium import spaces

from swiftroll.engine.arrays import Floats
from swiftroll.engine.playing.wrapped import Leaf
from swiftroll.errors import GameError

from .scale import Ranges

MAX_INPUTS = 4096


class Observations:
    """Raises GameError for a space that cannot be learned."""

    def __init__(self, space: Any) -> None:
        found = list(_leaves(space, ()))
        self.size: int = sum(spaces.flatdim(leaf) for _, leaf in found)
        if not 0 < self.size <= MAX_INPUTS:
            raise GameError(
                f"it observes {self.size:,} numbers, as {_brief(space)}, and the limit is "
                f"{MAX_INPUTS:,}. Pictures are too large to evolve on: give it a few measurements"
            )
        self._space, self._widened = space, _widened(space)
        self._is_box = isinstance(space, spaces.Box)
        self.leaves = tuple(Leaf(path, _options(leaf)) for path, leaf in found)
        self.has_doubles = any(leaf.dtype == np.float64 for _, leaf in found)
        self.labels: list[str] = []
        self.one_hot: list[range] = []
        limits = [
            self._describe(leaf, one) for leaf, (_, one) in zip(self.leaves, found, strict=True)
        ]
        self.declared = Ranges(*np.hstack(limits))

    def _describe(self, leaf: Leaf, space: Any) -> Floats:
        """Label its inputs, and return their lows and highs."""
        path = leaf.path if leaf.path and isinstance(leaf.path[0], str) else ("obs", *leaf.path)
        labels = [place_name(path, index) for index in np.ndindex(space.shape)]
        for label, values in zip(labels, leaf.options, strict=False):
            self.one_hot.append(range(len(self.labels), len(self.labels) + len(values)))
            self.labels += [f"{label} = {value}" for value in values]
        if leaf.options:
            # Scaling from -1 to 1 leaves the zeros and ones as they are.
            return np.repeat([[-1.0], [1.0]], spaces.flatdim(space), axis=1)
        self.labels += labels
        box: Any = spaces.flatten_space(space)
        return np.array([box.low, box.high], float)

    def flatten(self, observation: Any) -> Floats:
        """Always a new array."""
        checked = _checked(self._space, observation, ())
        if self._is_box:
            return checked.ravel()  # type: ignore[no-any-return]
        return np.asarray(spaces.flatten(self._widened, checked), float)

    def flatten_many(self, observations: Any) -> Floats:
        """Of a task that is known to keep to its space: (plays, inputs)."""
        if self._is_box:
            return np.concatenate(observations).astype(float).reshape(-1, self.size)
        return np.array([spaces.flatten(self._widened, one) for one in observations], float)


def place_name(path: tuple[Any, ...], index: tuple[int, ...]) -> str:
    """Such as `obs 3`, or `board 2,5`."""
    return " ".join([*map(str, path), ",".join(map(str, index))]).rstrip()


def _leaves(space: Any, path: tuple[Any, ...]) -> Iterator[tuple[tuple[Any, ...], Any]]:
    if isinstance(space, spaces.Dict | spaces.Tuple):
        for key, inner in _inside(space):
            yield from _leaves(inner, (*path, key))
    elif isinstance(
        space, spaces.Box | spaces.Discrete | spaces.MultiDiscrete | spaces.MultiBinary
    ):
        yield path, space
    else:
        raise GameError(
            f"it observes {_brief(space)}. Only Gymnasium's Box, Discrete, MultiDiscrete and "
            "MultiBinary can be learned, and a Tuple or Dict of those"
        )


def _inside(space: Any) -> list[tuple[Any, Any]]:
    if isinstance(space, spaces.Tuple):
        return list(enumerate(space.spaces))
    # An exported module writes the keys down, so an enum's member gives way to its value.
    return [(getattr(key, "value", key), inner) for key, inner in space.spaces.items()]


def _brief(space: Any) -> str:
    shape = getattr(space, "shape", None)
    return f"a {type(space).__name__}" + (f" of shape {shape}" if shape else "")


def _options(space: Any) -> tuple[range, ...]:
    if not isinstance(space, spaces.Discrete | spaces.MultiDiscrete):
        return ()
    counts = space.n if isinstance(space, spaces.Discrete) else space.nvec
    pairs = zip(np.ravel(space.start).tolist(), np.ravel(counts).tolist(), strict=True)
    return tuple(range(start, start + count) for start, count in pairs)


def _widened(space: Any) -> Any:
    """In float64, since flattening would cut 0.5 to 0 where a task declares the wrong dtype."""
    if isinstance(space, spaces.Dict):
        return spaces.Dict([(key, _widened(inner)) for key, inner in space.spaces.items()])
    if isinstance(space, spaces.Tuple):
        return spaces.Tuple(map(_widened, space.spaces))
    if isinstance(space, spaces.MultiDiscrete):
        return spaces.MultiDiscrete(space.nvec.astype(int), start=space.start.astype(int))
    if isinstance(space, spaces.Discrete):
        return spaces.Discrete(int(space.n), start=int(space.start))
    return spaces.Box(-np.inf, np.inf, space.shape, np.float64)


def _checked(space: Any, value: Any, path: tuple[Any, ...]) -> Any:
    """In the form that the space means: people give lists for arrays, and floats for integers."""
    if not isinstance(space, spaces.Dict | spaces.Tuple):
        return _checked_leaf(space, value, "".join(f"[{key!r}]" for key in path))
    keys: Any = list(space.spaces) if isinstance(space, spaces.Dict) else range(len(space))
    try:
        parts = {key: value[key] for key in keys}
    except LookupError, TypeError:
        raise GameError(
            f"the observation {value!r:.40}, but observation_space is a {type(space).__name__} "
            f"with the parts {', '.join(map(repr, keys)):.80}"
        ) from None
    checked = {key: _checked(space[key], part, (*path, key)) for key, part in parts.items()}
    return checked if isinstance(space, spaces.Dict) else tuple(checked.values())


def _checked_leaf(space: Any, value: Any, where: str) -> Any:
    try:
        numbers = np.array("none" if value is None else value, float)
    except TypeError, ValueError:
        raise GameError(
            f"the observation{where} {value!r:.40}, which is not an array of numbers"
        ) from None
    if numbers.shape != space.shape:
        if numbers.size != np.prod(space.shape):
            raise GameError(
                f"an observation{where} of shape {numbers.shape}, but observation_space{where} "
                f"has the shape {space.shape}"
            )
        numbers = numbers.reshape(space.shape)
    if not (options := _options(space)):
        return numbers
    for number, values in zip(numbers.ravel().tolist(), options, strict=True):
        if not (number.is_integer() and int(number) in values):
            raise GameError(f"the observation{where} {value!r:.40}, which is not in {space!s:.60}")
    return numbers.astype(int)[()]

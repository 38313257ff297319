"""The global random generators, which a task may draw on in place of its own `np_random`."""

import inspect
import random
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

import numpy as np


class GlobalGenerator(NamedTuple):
    seed: Callable[[int], object]
    get_state: Callable[[], Any]
    set_state: Callable[[Any], object]
    draw: Callable[[], float]
    call: str
    """A pattern for its use in source code."""

    def has_moved_since(self, seed: int) -> bool:
        """Whether anything has drawn on it since it was given this seed. It changes nothing."""
        with borrowed([self]):
            upcoming = self.draw()
            self.seed(seed)
            return upcoming != self.draw()

    def is_named_in(self, classes: Iterable[type]) -> bool:
        """A task may draw only after a success that random play never has."""
        for kind in classes:
            with suppress(OSError, TypeError, SyntaxError):
                if re.search(self.call, inspect.getsource(kind)):
                    return True
        return False


GLOBAL_GENERATORS = (
    GlobalGenerator(
        random.seed, random.getstate, random.setstate, random.random, r"(?<![\w.])random\.[a-z]+\("
    ),
    GlobalGenerator(
        np.random.seed,
        np.random.get_state,
        np.random.set_state,
        np.random.random,
        r"\b(np|numpy)\.random\.(?!default_rng)[a-z]",
    ),
)


@contextmanager
def borrowed(generators: Sequence[GlobalGenerator]) -> Iterator[None]:
    """Afterwards, the rest of the program finds them as it left them."""
    states = [generator.get_state() for generator in generators]
    try:
        yield
    finally:
        for generator, state in zip(generators, states, strict=True):
            generator.set_state(state)

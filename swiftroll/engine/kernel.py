"""Batched matrix products: every player's own weights times its values on every course.

BLAS rounds a course by its place in the batch, and a champion must play a course alike alone and
among 200. So champions get the standard kernel, which adds the terms in order. Training takes
whatever is quickest for its number of courses. In neither does a bit depend on the other players.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from swiftroll.engine.arrays import Floats

SMALL = 1000
"""With fewer multiplications a player than this, calling BLAS costs more than the arithmetic."""


class Kernel:
    """For values that lie as (neurons, players, columns). A spare column may follow the courses."""

    def __init__(self, players: int, courses: int, standard: bool) -> None:
        self.players = players
        self.courses = courses
        self.standard = standard
        # With no axis of plays to run along, einsum takes dot products, which add in another order.
        self.columns = 2 if courses == 1 and (standard or players == 1) else courses

    def ones(self, neurons: int) -> Floats:
        return np.ones((neurons, self.players, self.columns), np.float32)

    def product(self, weights: Floats, before: Floats, after: Floats) -> Callable[[], object]:
        """A call that multiplies (players, out, in) `weights` by `before`, into `after`."""
        if self.standard:
            return partial(np.einsum, "poi,ipc->opc", weights, before, out=after)
        if self.courses > 1 and weights[0].size * self.courses >= SMALL:
            return partial(np.matmul, weights, before.swapaxes(0, 1), after.swapaxes(0, 1))
        # A copy of the weights for each play lets one long loop run over all of them.
        per_play = weights.transpose(1, 2, 0).repeat(self.columns, axis=2)
        before, after = (values.reshape(len(values), -1) for values in (before, after))
        return partial(np.einsum, "oip,ip->op", per_play, before, out=after)


class Pass:
    """A chain of products over buffers laid out once, so that a frame allocates nothing."""

    def __init__(
        self,
        kernel: Kernel,
        steps: list[tuple[Callable[[], object], Floats]],
        activate: Callable[[Floats], object],
        inputs: Floats,
        outputs: Floats,
    ) -> None:
        """Each step is a product, and the neurons to activate after it. The last has none."""
        self.serves = kernel.courses, kernel.standard
        *self._hidden, (self._last, _) = steps
        self._activate = activate
        self._inputs, self._outputs = (end[:, :, : kernel.courses] for end in (inputs, outputs))

    def __call__(self, senses: Floats) -> Floats:
        """(inputs, players, courses) to the output neurons' sums, (outputs, players, courses)."""
        self._inputs[...] = senses
        for multiply, neurons in self._hidden:
            multiply()
            self._activate(neurons)
        self._last()
        return self._outputs

"""The replay buffer: recent transitions, to learn from again and again in a random order."""

from typing import NamedTuple

import numpy as np

from swiftroll.engine.arrays import Bools, Data, Floats, Ints

MAX_BYTES = 8_000_000
"""Every checkpoint holds the buffer, so with many inputs it keeps fewer transitions."""
LARGEST_HALF = 65504


class Batch(NamedTuple):
    """The last axis has one entry for each transition."""

    before: Floats
    actions: Ints
    """(parts, batch): the output that was chosen for each part of the action."""
    rewards: Floats
    after: Floats
    died: Bools


class ReplayBuffer:
    """A ring: once it is full, each new transition takes the place of the oldest."""

    def __init__(self, wanted: int, inputs: int, parts: int) -> None:
        # Half floats have three digits, which is plenty for an input, and halve the checkpoints.
        seen = np.float16, (inputs,)
        row = np.dtype(
            [
                ("before", *seen),
                ("actions", np.uint16, (parts,)),
                ("rewards", np.float32),
                ("after", *seen),
                ("died", bool),
            ]
        )
        self.rows = np.zeros(min(wanted, MAX_BYTES // row.itemsize), row)
        self.added = 0

    def __len__(self) -> int:
        return min(self.added, len(self.rows))

    def add(self, batch: Batch) -> None:
        places = np.arange(self.added, self.added + len(batch.died)) % len(self.rows)
        for name, values in zip(Batch._fields, batch, strict=True):
            fitting = (
                values.clip(-LARGEST_HALF, LARGEST_HALF) if name in ("before", "after") else values
            )
            self.rows[name][places] = fitting.T
        self.added += len(places)

    def sample(self, count: int, rng: np.random.Generator) -> Batch:
        rows = self.rows.take(rng.integers(len(self), size=count))
        before, after = (rows[name].T.astype(np.float32) for name in ("before", "after"))
        return Batch(before, rows["actions"].T, rows["rewards"], after, rows["died"])

    def observations(self) -> Floats:
        return self.rows["before"][: len(self)].T.astype(np.float32)

    def state(self) -> Data:
        return {"bytes": self.rows[: len(self)].view(np.uint8).copy(), "added": self.added}

    def restore(self, state: Data) -> None:
        self.added = int(state["added"])
        self.rows[: len(self)] = state["bytes"].view(self.rows.dtype).reshape(len(self))

"""A frame's Q-updates, told after the fact: for `--verbose`, and for the window."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from swiftroll.engine.arrays import Floats, Ints
from swiftroll.engine.game import Input
from swiftroll.engine.playing.transitions import Transitions
from swiftroll.engine.policies.grid import Grid, Menu
from swiftroll.engine.teaching import Diary, Update


class Frame(NamedTuple):
    inputs: Sequence[Input]
    grid: Grid
    menu: Menu
    batch: Transitions
    cells: tuple[Ints, Ints, Ints]
    """The action, the table and the state of each transition."""
    old_q: Floats
    new_q: Floats

    def in_words(self) -> Iterator[str]:
        batch, olds, news = self.batch, self.old_q[self.cells], self.new_q[self.cells]
        for at, action in enumerate(self.cells[0]):
            seen = zip(self.inputs, batch.before[:, at], strict=True)
            state = ", ".join(f"{sense.name} {value:.2g}" for sense, value in seen)
            yield (
                f"player {batch.players[at] + 1}: {state}; {self.menu.names[action]}; "
                f"reward {batch.rewards[at]:+g}{', died' if batch.died[at] else ''}; "
                f"Q {olds[at]:+.3f} -> {news[at]:+.3f}"
            )

    def note(
        self,
        diary: Diary,
        alpha: float,
        gamma: float,
        target_of: Callable[[float, Floats, bool, float], float],
    ) -> None:
        """Enter the update that came of the diary's open choice, if it is among these."""
        batch, choice, (actions, tables, states) = self.batch, diary.choice, self.cells
        if choice is None:
            return
        seen_so = (choice.observation == batch.before.T).all(axis=1)
        mine = (batch.players == diary.player) & (actions == choice.action) & seen_so
        if not mine.any():
            return
        at = int(mine.argmax())
        table = self.old_q[:, tables[at]]
        alike = (actions == actions[at]) & (tables == tables[at]) & (states == states[at])
        sharing = sorted(np.flatnonzero(alike).tolist(), key=lambda one: one != at)
        nexts = {one: table[:, self.grid.state(batch.after[:, one])] for one in sharing}
        diary.choice = None
        diary.latest = Update(
            choice=choice,
            actions=self.menu.names,
            state=self._names(batch.before[:, at]),
            next_state=self._names(batch.after[:, at]),
            reward=float(batch.rewards[at]),
            died=bool(batch.died[at]),
            values=table[:, states[at]].copy(),
            next_values=nexts[at].copy(),
            learning_rate=alpha,
            discount=gamma,
            targets=[
                float(target_of(batch.rewards[one], values, batch.died[one], gamma))
                for one, values in nexts.items()
            ],
            new_value=float(self.new_q[choice.action, tables[at], states[at]]),
        )

    def _names(self, observation: Floats) -> list[str]:
        hot = {at for run in self.grid.one_hot for at in run}
        words = [
            sense.name if at in hot else f"{sense.name} {value:.2g}"
            for at, (sense, value) in enumerate(zip(self.inputs, observation, strict=True))
            if (value if at in hot else self.grid.bins[at] > 1)
        ]
        return [", ".join(words), f"state {self.grid.state(observation) + 1:,}"]

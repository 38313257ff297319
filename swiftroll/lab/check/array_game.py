"""The mistakes that come with writing a game as arrays over all players and courses."""

from functools import cached_property

import numpy as np

from swiftroll.engine.arrays import Bools
from swiftroll.engine.game import Game

from .findings import Finding
from .game import SEEDS, GameChecks
from .trace import Trace, play


class ArrayChecks(GameChecks):
    kind: type[Game]
    # No other axis is likely to have this length, so a mixed-up shape cannot broadcast by luck.
    worlds = 23
    starts_in = "__init__"
    seeding = "Draw from np.random.default_rng(seed) for each seed."

    def compare_ways_of_playing(self) -> None:
        alone = self.passes("step", "playing fewer players", self.players)
        self.passes("step", "playing one course", self.courses)
        if alone:
            self.passes("per_player", "dropping players", self.dropping)
        self.passes("copy", "copying the game", self.copies)
        self.passes("observe", "observing twice", self.observing)

    @cached_property
    def midway(self) -> int:
        """A frame in which most are still playing."""
        playing = (~np.isnan(self.whole.values[:, -1])).mean(axis=(1, 2))
        return int((playing > 0.5).sum()) // 2

    def players(self) -> None:
        if difference := self.difference_with_fewer_players():
            raise Finding(
                self.kind,
                "step",
                f"players affect each other: with fewer of them, {difference}. Look for a "
                "sum, mean or any() over players, or a random draw for each player.",
            )

    def courses(self) -> None:
        if difference := self.difference_with_fewer_courses():
            raise Finding(
                self.kind,
                "__init__",
                f"courses affect each other: with fewer of them, {difference}. Give each seed "
                "a generator of its own, and never combine values across courses.",
                r"default_rng\(",
            )

    def dropping(self) -> None:
        if not self.kind.per_player:
            return
        rows = self.rows_of(range(self.worlds // 2, self.worlds))
        suspects: list[str] = []

        def drop(game: Game, alive: Bools) -> Game:
            if game.frame == self.midway:
                self._check_named(game)
                game.keep(rows)
                suspects.extend(_with_rows(game, len(alive)))
            return game

        try:
            part = play(self.setup, SEEDS, self.actions, drop)
            difference = self.whole.first_difference(
                Trace(part.names, part.values[:, :, rows]), rows
            )
        except ValueError, IndexError, Finding:
            if not suspects:
                raise
            difference = "it fails"
        if difference:
            advice = f"Add {', '.join(suspects)}" if suspects else "Name every array of players"
            message = f"once some players are dropped, {difference}. {advice} in per_player."
            raise Finding(self.kind, "per_player", message)

    def _check_named(self, game: Game) -> None:
        if isinstance(self.kind.per_player, str):
            message = f'per_player must be a tuple. Write ("{self.kind.per_player}",).'
            raise Finding(self.kind, "per_player", message)
        for name in self.kind.per_player:
            if np.shape(getattr(game, name, 0))[:1] != (game.players,):
                message = f"per_player names {name}, which is not an array with a row per player."
                raise Finding(self.kind, "per_player", message)

    def copies(self) -> None:
        def swap(game: Game, alive: Bools) -> Game:
            if game.frame != self.midway:
                return game
            twin = game.copy()
            for actions in self.actions[::-1][:200]:
                game.advance(actions.copy())
            return twin

        if self.setup.traits.copyable and (
            difference := self.whole.first_difference(play(self.setup, SEEDS, self.actions, swap))
        ):
            raise Finding(
                self.kind,
                "copy",
                f"a copy shares state with its original: after that plays on, {difference}. Keep "
                "all state on self, and not in the class, the module or a closure.",
            )

    def observing(self) -> None:
        def look(game: Game, alive: Bools) -> Game:
            game.observe(np.zeros((len(game.inputs), *alive.shape), np.float32))
            return game

        if difference := self.whole.first_difference(play(self.setup, SEEDS, self.actions, look)):
            message = f"observe changes the game: called twice, {difference}. Change it in step."
            raise Finding(self.kind, "observe", message)


def _with_rows(game: Game, count: int) -> list[str]:
    arrays = {name: value for name, value in vars(game).items() if isinstance(value, np.ndarray)}
    return [name for name, array in arrays.items() if array.shape[:1] == (count,)]

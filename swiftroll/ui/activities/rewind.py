"""The last seconds of an episode, to scrub through: a few copies, and the actions between them."""

from collections import deque
from collections.abc import Sequence

from swiftroll.engine.arrays import Ints
from swiftroll.engine.game import Command
from swiftroll.engine.playing.episode import Episode

COPIES = 4
SECONDS_PER_COPY = 2
MAX_ACTIONS_PER_COPY = 5_000_000


class RewindBuffer:
    def __init__(self, episode: Episode, commands: Sequence[tuple[int, int, Command]]) -> None:
        self._episode = episode
        self._commands = commands
        self._spacing = min(
            SECONDS_PER_COPY * episode.game.tick_rate, MAX_ACTIONS_PER_COPY // episode.alive.size
        )
        self._reels: deque[tuple[Episode, list[Ints]]] = deque([(episode.copy(), [])], COPIES)

    @property
    def first_frame(self) -> int:
        return self._reels[0][0].frame

    def record(self) -> None:
        """Call after each step."""
        actions = self._reels[-1][1]
        actions.append(self._episode.actions)
        if len(actions) >= self._spacing:
            self._reels.append((self._episode.copy(), []))

    def at(self, frame: int) -> Episode:
        start, actions = next(reel for reel in reversed(self._reels) if reel[0].frame <= frame)
        episode = start.copy()
        commands = [entry for entry in self._commands if start.frame <= entry[0] < frame]
        for played in actions[: frame - start.frame]:
            for when, course, command in commands:
                if when == episode.frame:
                    episode.command(course, command)
            episode.step(played)
        return episode

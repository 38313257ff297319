"""The last seconds of an episode, to scrub through: it is played again from a few copies."""

import math
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from swiftroll.engine.arrays import Ints
from swiftroll.engine.game import Command
from swiftroll.engine.playing.episode import Episode
from swiftroll.engine.policy import Explores
from swiftroll.ui.activities import warm_up

KEYFRAMES = 4
SECONDS_PER_KEYFRAME = 2
MAX_ACTIONS_PER_KEYFRAME = 5_000_000


class Keyframe(NamedTuple):
    episode: Episode
    actions: list[Ints]
    """Those of each frame that followed, where the policy would not choose them again."""


class RewindBuffer:
    def __init__(
        self, episode: Episode, commands: Sequence[tuple[int, int, Command]], *, steered: bool
    ) -> None:
        """`commands` grows as (frame, course, command). `steered` means that a person plays."""
        self.needs_actions = steered or episode.learns or isinstance(episode.policy, Explores)
        self._episode = episode
        self._commands = commands
        self._spacing = SECONDS_PER_KEYFRAME * episode.game.tick_rate
        if self.needs_actions:
            self._spacing = min(self._spacing, MAX_ACTIONS_PER_KEYFRAME // episode.alive.size)
        self._keyframes = deque([Keyframe(episode.copy(), [])], KEYFRAMES)

    @property
    def first_frame(self) -> int:
        return max(
            self._keyframes[0].episode.frame, self._episode.frame - KEYFRAMES * self._spacing
        )

    def record(self) -> None:
        """Call whenever the episode has played one frame or more."""
        episode, (start, actions) = self._episode, self._keyframes[-1]
        if self.needs_actions and episode.frame > start.frame + len(actions) + 1:
            self._keyframes.clear()  # Nothing before a gap in the actions leads here.
        elif self.needs_actions:
            actions.append(episode.actions)
        if not self._keyframes or episode.frame - start.frame >= self._spacing:
            self._keyframes.append(Keyframe(episode.copy(), []))

    def at(self, frame: int) -> Episode:
        """A copy of the episode as it was after this frame, from `first_frame` on."""
        start, actions = next(
            one for one in reversed(self._keyframes) if one.episode.frame <= frame
        )
        episode = start.copy()

        def play_to(last: int) -> None:
            while episode.living and episode.frame < last:
                if self.needs_actions:
                    episode.step(actions[episode.frame - start.frame])
                elif warm_up.is_ready(episode.setup, episode.policy):
                    episode.advance(last - episode.frame, math.inf)
                else:
                    episode.step()

        for when, course, command in self._commands:
            if start.frame <= when < frame:
                play_to(when)
                episode.command(course, command)
        play_to(frame)
        return episode

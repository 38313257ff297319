"""What an input is worth: one player's score with and without it, played on the side."""

from time import perf_counter

from swiftroll.engine.playing.episode import Episode
from swiftroll.engine.runs.champion import in_teams
from swiftroll.ui.activities import warm_up
from swiftroll.ui.activities.views import BlindingView, Racer

COURSES = 8


class Blinding:
    def __init__(self, player: Racer, inputs: frozenset[int]) -> None:
        """Tests this player with these `inputs` taken away."""
        self.player, self.inputs = player, inputs
        setup, policy = player.setup, in_teams(player.setup, player.policy)
        self._seeing = Episode(setup, policy, range(COURSES))
        self._blind = Episode(setup, policy, range(COURSES), blind=sorted(inputs))

    def work(self, deadline: float) -> None:
        for episode in (self._blind, self._seeing):
            fast = warm_up.is_ready(episode.setup, episode.policy, blind=episode is self._blind)
            while episode.living:
                if fast:
                    episode.advance(seconds=deadline - perf_counter())
                else:
                    episode.step()
                if perf_counter() > deadline:
                    return

    def view(self) -> BlindingView:
        scores = None
        if self._seeing.over and self._blind.over:
            scores = float(self._seeing.scores.mean()), float(self._blind.scores.mean())
        return BlindingView(self.inputs, self.player.name, COURSES, scores)

"""A champion alone on one course after another."""

import numpy as np

from swiftroll.engine.figures import figure
from swiftroll.engine.playing.courses import PUBLIC_COURSES
from swiftroll.engine.runs.champion import Champion, team_scores
from swiftroll.ui.activities.base import Activity
from swiftroll.ui.activities.context import Context
from swiftroll.ui.activities.playback import Playback
from swiftroll.ui.activities.views import Banner, PopulationView, Tile


def playback_of(champion: Champion, course: int) -> Playback:
    episode = champion.episode([course])
    players = len(episode.players)
    colours = np.tile(np.array(champion.colour, np.uint8), (players, 1))
    return Playback(episode, colours, np.ones(players, bool))


def score_of(playback: Playback) -> float:
    return float(team_scores(playback.episode.setup, playback.episode.scores)[0, 0])


def report(playback: Playback) -> str:
    episode = playback.episode
    return f"Course {episode.seeds[0]}: {figure(score_of(playback))} {episode.setup.kind.unit}"


class Watching(Activity):
    def __init__(self, context: Context, champion: Champion, course: int) -> None:
        super().__init__(context, playback_of(champion, course))
        self.champion = champion

    @property
    def course(self) -> int:
        return self.playback.episode.seeds[0]

    def play_frame(self) -> None:
        self.playback.episode.step()
        self._report_end()

    def play_unwatched(self, frames: int, seconds: float) -> None:
        super().play_unwatched(frames, seconds)
        self._report_end()

    def _report_end(self) -> None:
        if self.finished:
            print(report(self.playback), flush=True)

    def skip(self) -> None:
        self.playback = playback_of(self.champion, (self.course + 1) % PUBLIC_COURSES)

    def banner(self) -> Banner | None:
        if not self.finished or self.playback.scrubbed:
            return None
        verdict = super().banner()
        lines = (report(self.playback), "N: the next course", "R: this one again")
        return Banner(verdict.headline if verdict else "Finished", lines)

    def population_view(self) -> PopulationView:
        counters = [
            Tile(("Course",), f"{self.course:,}"),
            Tile(("From generation", "Generation"), f"{self.champion.generation:,}"),
        ]
        return PopulationView(counters, self.champion.score, "Next course")

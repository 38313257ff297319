"""A champion alone on one course after another."""

import numpy as np

from swiftroll.engine.figures import figure
from swiftroll.engine.playing.courses import PUBLIC_COURSES
from swiftroll.engine.runs.champion import Champion, team_scores
from swiftroll.ui.activities.base import Activity, Banner, Room
from swiftroll.ui.show import Show


def show_of(champion: Champion, course: int) -> Show:
    episode = champion.episode([course])
    players = len(episode.players)
    colours = np.tile(np.array(champion.colour, np.uint8), (players, 1))
    return Show(episode, colours, np.ones(players, bool))


def score_of(show: Show) -> float:
    return float(team_scores(show.episode.setup, show.episode.scores)[0, 0])


def report(show: Show) -> str:
    episode = show.episode
    return f"Course {episode.seeds[0]}: {figure(score_of(show))} {episode.setup.kind.unit}"


class Watching(Activity):
    def __init__(self, room: Room, champion: Champion, course: int) -> None:
        super().__init__(room, show_of(champion, course))
        self.champion = champion

    @property
    def course(self) -> int:
        return self.show.episode.seeds[0]

    def play_frame(self) -> None:
        self.show.episode.step()
        if self.finished:
            print(report(self.show), flush=True)

    def skip(self) -> None:
        self.show = show_of(self.champion, (self.course + 1) % PUBLIC_COURSES)

    def banner(self) -> Banner | None:
        if not self.finished or self.show.scrubbed:
            return None
        verdict = super().banner()
        lines = (report(self.show), "N: the next course", "R: this one again")
        return Banner(verdict.headline if verdict else "Finished", lines)

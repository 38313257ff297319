"""A scripted stand-in for a person at Siege's gun. It shares no code with the game's gunners."""

import math
from collections import deque

import numpy as np

from swiftroll.engine.playing.episode import Episode
from swiftroll.engine.runs.champion import Champion
from swiftroll.engine.runs.run import Run
from swiftroll.engine.runs.waves import Waves

SEES_LATE, HAND_WOBBLE = 4, math.radians(1.5)


def play_wave(waves: Waves, style: str, seed: int, champion: Champion | None = None) -> Episode:
    """It clicks at uneven times, at a squad of its choice, going by what it saw a moment ago."""
    episode, rng = waves.begin_wave(champion), np.random.default_rng([seed, waves.campaign.wave])
    episode.command(0, ["gunner", 0, "manual"])
    seen: deque[list[tuple[float, float]]] = deque(maxlen=SEES_LATE + 1)
    next_shot, angle = 40, 0.0
    while episode.living:
        world = episode.game.world(0, 0)
        leaders = [squad.members[0] for squad in world.squads if squad.members]
        seen.append([(math.atan2(one.y, one.x), _turning(one)) for one in leaders])
        if episode.frame >= next_shot and seen[0] and leaders:
            if style == "sweeping":
                angle, wait = angle + 0.35, rng.integers(30, 38)
            else:
                bearing, turning = seen[0][rng.integers(len(seen[0]))]
                flight = leaders[0].distance() / world.gun.bullet_speed + SEES_LATE
                angle, wait = (
                    bearing + turning * flight * (style == "leading"),
                    rng.integers(45, 80),
                )
            fired = math.remainder(angle + rng.normal(0, HAND_WOBBLE), math.tau)
            episode.command(0, ["fire", 0, fired])
            next_shot = episode.frame + wait
        episode.step()
        waves.watch(episode)
    return episode


def _turning(enemy: object) -> float:
    """Radians a tick, round the tower."""
    return (enemy.x * enemy.vy - enemy.y * enemy.vx) / enemy.distance() ** 2


def new_waves(run: Run) -> Waves:
    setup = run.config.setup
    return Waves(run, setup.kind.campaign(setup.rules), run.edit)


def train(waves: Waves) -> None:
    while waves.progress < 1:
        waves.train(1)

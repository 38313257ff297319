"""How well Cars is driven after a fixed time, how lap times fall, and what braking is worth."""

import math
from dataclasses import replace
from statistics import median
from time import process_time
from typing import NamedTuple

import numpy as np

from benchmarks.common import config_of, hardware, note, print_table, seeded_parser
from swiftroll import Champion, load
from swiftroll.engine.runs.run import Run
from swiftroll.games.cars import Cars
from swiftroll.games.cars.layout import neighbour
from swiftroll.games.cars.rules import TICK, CarsRules

TRACKS = list(range(200))
ARMS = {
    "ga": {},
    "random": {"trainer": "random"},
    "no-brakes": {"rules.brakes": 0},
    **{name: {"trainer": name} for name in ("neat", "cmaes", "qlearning", "dqn")},
}
CHECKS = (0.1, 0.33, 1)
"""The shares of the time at which the champion is examined."""
LOOK_AHEAD = 6
"""Gates: about a hundred units."""


class Exam(NamedTuple):
    laps: float
    lapped: float
    """The percentage of the tracks on which it drove a full lap."""
    lap_time: float
    """The median over the tracks of its last whole lap, which is infinite where it has none."""


def examine(champion: Champion) -> Exam:
    episode = champion.episode(TRACKS)
    laps = episode.finish()[0]
    times = [episode.game.world(0, track).last_lap * TICK or math.inf for track in TRACKS]
    return Exam(float(laps.mean()), 100 * float(np.mean(laps >= 1)), median(times))


def champions(arm: str, seed: int, seconds: float) -> list[Champion]:
    """On one core, by the processor's time. Compiling comes before the clock starts."""
    config = config_of("cars", ARMS[arm] | {"seed": seed})
    Run(config.changed({"max_frames": 5})).run_to(1)
    run, start, found = Run(config), process_time(), []
    for share in CHECKS:
        while process_time() - start < share * seconds or not run.champion:
            run.step()
        found.append(run.champion)
    return found


def learning(arms: list[str], seeds: list[int], seconds: float) -> None:
    rows = []
    for arm in arms:
        runs = []
        for seed in seeds:
            runs.append([examine(champion) for champion in champions(arm, seed, seconds)])
            note(f"{arm}, seed {seed}: {np.round(runs[-1], 2).tolist()}")
        laps, lapped, times = np.median(runs, axis=0).T
        least = min(run[-1].lapped for run in runs)
        shares = f"{lapped[-1]:g} % ({least:g} %)"
        rows.append([arm, f"{laps[-1]:.2f}", shares, *(f"{time:.2f}" for time in times)])
    moments = (f"Lap time after {share * seconds:.0f} s" for share in CHECKS)
    print_table(["Trainer", "Laps", "Tracks lapped (worst seed)", *moments], rows)


def braking(champion: Champion) -> None:
    """Its throttle in each frame, by how far the road turns just ahead and just behind."""
    frames = []
    for track in TRACKS[:20]:
        car = Cars(champion.setup.rules, track)
        centre = car.track.centre
        direction = (neighbour(centre) - centre) @ [1, 1j]
        turn = np.degrees(abs(np.angle(neighbour(direction, LOOK_AHEAD) / direction)))
        while not car.over and car.frame < champion.setup.max_frames:
            car.frame += 1
            car.step(champion.act(car.observe()))
            here = car.section % len(turn)
            frames.append((turn[here - LOOK_AHEAD], turn[here], car.throttle, car.speed))
    behind, ahead, throttle, speed = np.array(frames).T
    places = {
        "On a straight": (behind < 15) & (ahead < 15),
        "Before a corner": (behind < 15) & (ahead > 45),
        "After a corner": (behind > 45) & (ahead < 15),
    }
    rows = [
        [name, f"{np.mean(throttle[at] < 0):.0%}", f"{speed[at].mean():.0f}"]
        for name, at in places.items()
    ]
    print_table(["The shipped champion", "Frames spent braking", "Mean speed"], rows)
    without = replace(champion, setup=replace(champion.setup, rules=CarsRules(brakes=0)))
    print(f"\nWith brakes: {examine(champion)}\nWithout: {examine(without)}")


def main() -> None:
    parser = seeded_parser(__doc__)
    parser.add_argument("--seconds", type=float, default=30)
    parser.add_argument("--arms", nargs="*", default=list(ARMS), choices=ARMS)
    arguments = parser.parse_args()
    print(hardware())
    print(f"Medians over the seeds, of the champion on {len(TRACKS)} unseen tracks.")
    if arguments.arms:
        learning(arguments.arms, arguments.seeds, arguments.seconds)
    braking(load("cars"))


if __name__ == "__main__":
    main()

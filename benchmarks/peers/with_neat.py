"""neat-python on Rapid Roll, with an object for each ball and a Python loop over them."""

import json
import random
from itertools import count, pairwise

import numpy as np
from neat.activations import clamped_activation, sigmoid_activation
from neat.aggregations import sum_aggregation
from neat.nn import FeedForwardNetwork

from benchmarks import workload

SCALE = workload.SCALES["relative"]


class Course:
    def __init__(self, seed: int) -> None:
        self.rng = np.random.default_rng(seed)
        self.speed = 5.0
        self.paddles = [[self.lane(), -500.0 * index] for index in range(3)]
        self.downward = self.paddles.copy()

    def lane(self) -> float:
        return 100 + 275 * int(3 * self.rng.random())

    def step(self) -> None:
        for index, paddle in enumerate(self.paddles):
            paddle[1] += self.speed
            if paddle[1] - 15 >= 1334:
                paddle[:] = self.lane(), self.paddles[index - 1][1] - 500
                self.downward.sort(key=lambda paddle: -paddle[1])
        self.speed += 0.005


class Ball:
    def __init__(self) -> None:
        self.x, self.y, self.out = 375.0, 1258.0, False

    def observe(self, course: Course) -> list[float]:
        passed = sum(self.y - course.speed < y - 52.5 for _, y in course.downward)
        ahead = course.downward[passed:] + course.downward[:passed]
        xs, ys = [x - self.x for x, _ in ahead], [y - self.y for _, y in ahead]
        raw = [self.x, self.y, min(max(xs[0], -275), 275), *xs[1:], *ys, course.speed]
        return [(value - zero) / unit for value, zero, unit in zip(raw, *SCALE, strict=True)]

    def step(self, action: int, course: Course) -> None:
        self.y -= course.speed
        if action == 0 and self.x > 37.5:
            self.x -= course.speed
        elif action == 2 and self.x < 712.5:
            self.x += course.speed
        for x, y in course.paddles:
            if abs(self.y - y) <= 52.5 and abs(self.x - x) <= 137.5:
                self.y = y + 52.5
        self.out = not 37.5 <= self.y <= 1296.5


def random_network(rng: random.Random) -> FeedForwardNetwork:
    """What `FeedForwardNetwork.create` makes of a genome with full layers of the common shape."""
    keys = count()
    layers = [[next(keys) for _ in range(size)] for size in workload.LAYERS]
    nodes = []
    for before, after in pairwise(layers):
        activation = sigmoid_activation if after is layers[-1] else clamped_activation
        for node in after:
            links = [(source, rng.gauss()) for source in before]
            nodes.append((node, activation, sum_aggregation, rng.gauss(), 1.0, links))
    return FeedForwardNetwork(layers[0], layers[-1], nodes)


def play(networks: list[FeedForwardNetwork], frames: int) -> int:
    course, players, steps = Course(0), [(Ball(), network) for network in networks], 0
    for _ in range(frames):
        for ball, network in players:
            (output,) = network.activate(ball.observe(course))
            ball.step((output >= 0.33) + (output > 0.66), course)
        course.step()
        steps += len(players)
        players = [player for player in players if not player[0].out]
    return steps


def check() -> None:
    for seed, actions, frames in workload.reference_runs():
        course, ball, played = Course(seed), Ball(), 0
        while played < len(actions) and not ball.out:
            ball.step(actions[played], course)
            course.step()
            played += 1
        if not ball.out or played != frames:
            raise SystemExit(f"The Python game does not end course {seed} in frame {frames}.")


def main() -> None:
    check()
    rng = random.Random(0)
    networks = [random_network(rng) for _ in range(workload.POPULATION)]
    # Short plays, so that its fastest is picked from about as many tries as the others get.
    print(json.dumps(workload.steps_per_second(lambda: play(networks, frames=5))))


if __name__ == "__main__":
    main()

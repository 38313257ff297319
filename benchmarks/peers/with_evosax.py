"""evosax on Rapid Roll: its steps a second, or its time to a champion that meets the goal."""

import argparse
import json
import time
from collections.abc import Iterator
from typing import Any

import numpy as np

from benchmarks import workload
from benchmarks.common import config_of
from benchmarks.peers import jax_game  # First, since it sets JAX up.
from benchmarks.workload import LAYERS, POPULATION

# isort: split
import jax
import optax
from evosax.algorithms import Sep_CMA_ES, SimpleGA

# These and the settings in `evolve` were the quickest to the goal, on seeds from 100 up.
COURSES = 4
CHALLENGERS, UNSEEN_COURSES = 8, 64


def random_networks(key: jax.Array, scale: float) -> Any:
    shapes = jax.eval_shape(jax_game.NETWORK.init, key, np.zeros(LAYERS[0], np.float32))
    rng = np.random.default_rng(np.asarray(jax.random.key_data(key)))
    return jax.tree.map(
        lambda leaf: scale * rng.standard_normal((POPULATION, *leaf.shape), np.float32), shapes
    )


def pick(population: Any, rows: Any) -> Any:
    return jax.tree.map(lambda leaf: np.asarray(leaf)[rows], population)


def evolve(name: str, seed: int, senses: str) -> Iterator[tuple[Any, Any]]:
    """Each generation's networks and their mean scores, on fresh courses."""
    key, rng = jax.random.key(seed), np.random.default_rng(seed)

    def score(population: Any) -> Any:
        seeds = rng.integers(2**32, 2**50, COURSES)
        return jax_game.play(population, jax_game.deal(seeds), senses).mean(axis=1)

    population = random_networks(key, 1.8)
    zeros = jax.tree.map(np.zeros_like, pick(population, 0))
    if name == "SimpleGA":
        strategy = SimpleGA(POPULATION, zeros, optax.constant_schedule(0.3))
        strategy.elite_ratio = 0.03
        params = strategy.default_params.replace(crossover_rate=0.3)
        state = strategy.init(key, population, -score(population), params)
    else:
        strategy = Sep_CMA_ES(POPULATION, zeros)
        strategy.elite_ratio = 0.1
        params = strategy.default_params.replace(std_init=1.8)
        state = strategy.init(key, zeros, params)
    while True:
        key, ask_key, tell_key = jax.random.split(key, 3)
        population, state = strategy.ask(ask_key, state, params)
        scores = score(population)
        # evosax minimises.
        state, _ = strategy.tell(tell_key, population, -scores, state, params)
        yield population, scores


def judge(network: Any, senses: str) -> float:
    """A network's mean in swiftroll's own game, on the courses of `swiftroll eval`."""
    from swiftroll.engine.network import Networks
    from swiftroll.engine.playing.episode import Episode

    layers = [network["params"][f"Dense_{index}"] for index in range(len(LAYERS) - 1)]
    weights = [np.vstack([layer["kernel"], layer["bias"]]).T.ravel() for layer in layers]
    config = config_of("rapidroll", {"rules.senses": senses})
    policy = Networks(config.task.architecture, np.concatenate(weights)[None])
    return float(Episode(config.setup, policy, range(workload.GOAL_COURSES)).finish().mean())


def validate(population: Any, scores: Any, seed: int, senses: str) -> tuple[float, Any]:
    """The best challenger on the unseen courses, after its score there."""
    unseen = jax_game.deal(np.random.default_rng([1, seed]).integers(2**50, 2**51, UNSEEN_COURSES))
    challengers = pick(population, np.argsort(-scores)[:CHALLENGERS])
    means = jax_game.play(challengers, unseen, senses).mean(axis=1)
    return float(means.max()), pick(challengers, means.argmax())


def champion_on_even_senses(name: str, seed: int, launched: float, limit: float) -> float:
    """Its mean. It is spared the cost of choosing a champion until the last fifth of the time."""
    validated = []
    for population, scores in evolve(name, seed, "even"):
        if time.time() - launched > 0.8 * limit:
            validated.append(validate(population, scores, seed, "even"))
        if validated and time.time() - launched > limit:
            break
    return judge(max(validated, key=lambda pair: pair[0])[1], "even")


def seconds_to_goal(name: str, seed: int, launched: float, limit: float) -> float | None:
    """From `launched`, by the wall clock. Judging is off the clock, as it is for swiftroll."""
    champion_score = float(workload.WORTH_JUDGING)
    for population, scores in evolve(name, seed, "relative"):
        # It is spared the cost of choosing a champion until one could be near the goal.
        if scores.max() >= workload.WORTH_JUDGING:
            score, network = validate(population, scores, seed, "relative")
            if score >= champion_score:
                champion_score, paused = score, time.time()
                if judge(network, "relative") >= workload.GOAL:
                    return paused - launched if paused - launched <= limit else None
                launched += time.time() - paused
        if time.time() - launched > limit:
            break
    return None


def steps_per_second(courses: int) -> float:
    jax_game.check()
    population, lanes = random_networks(jax.random.key(0), 3.0), jax_game.deal(range(courses))
    return workload.steps_per_second(
        lambda: int(jax_game.play(population, lanes, "relative", workload.ALL_ALIVE).sum())
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parts = parser.add_subparsers(required=True)
    steps = parts.add_parser("steps")
    steps.add_argument("courses", type=int)
    steps.set_defaults(part=steps_per_second)
    for name, part in (("race", seconds_to_goal), ("even", champion_on_even_senses)):
        learn = parts.add_parser(name)
        learn.add_argument("name", choices=workload.STRATEGIES)
        learn.add_argument("seed", type=int)
        learn.add_argument("launched", type=float, help="time.time() when this process was started")
        learn.add_argument("limit", type=float, help="seconds")
        learn.set_defaults(part=part)
    arguments = vars(parser.parse_args())
    print(json.dumps(arguments.pop("part")(**arguments)))


if __name__ == "__main__":
    main()

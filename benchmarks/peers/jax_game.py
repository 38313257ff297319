"""Rapid Roll in JAX, played by evosax's MLP: one ball's rules under vmap, on every core."""

import os

from benchmarks.common import cores

# JAX uses CPU cores best as separate devices, and has to be told before it is imported.
os.environ.setdefault("JAX_NUM_CPU_DEVICES", str(cores()))

from collections.abc import Iterable
from functools import partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from evosax.problems.networks import MLP, identity_output_fn
from jax import Array

from benchmarks.workload import LAYERS, MAX_FRAMES, SCALES, reference_runs

NETWORK = MLP(layer_sizes=LAYERS[1:], activation=jax.nn.hard_tanh, output_fn=identity_output_fn)
PADDLES_DEALT = 640
"""More than rise through the field in MAX_FRAMES."""


class World(NamedTuple):
    """What all the balls on one course share."""

    paddle_x: Array
    paddle_y: Array
    speed: Array
    dealt: Array


def deal(seeds: Iterable[int]) -> Array:
    """Every paddle's x: (courses, paddles)."""
    draws = np.array([np.random.default_rng(seed).random(PADDLES_DEALT) for seed in seeds])
    return jnp.asarray(100 + 275 * np.floor(3 * draws))


def new_world(lanes: Array) -> World:
    return World(lanes[:3], jnp.array([0.0, -500, -1000]), jnp.array(5.0), jnp.array(3))


def step_world(world: World, lanes: Array) -> World:
    paddle_x, paddle_y, speed, dealt = world
    for index in range(3):
        risen = paddle_y[index] + speed
        gone = risen - 15 >= 1334
        paddle_x = paddle_x.at[index].set(jnp.where(gone, lanes[dealt], paddle_x[index]))
        paddle_y = paddle_y.at[index].set(jnp.where(gone, paddle_y[index - 1] - 500, risen))
        dealt += gone
    return World(paddle_x, paddle_y, speed + 0.005, dealt)


def step_ball(x: Array, y: Array, action: Array, world: World) -> tuple[Array, Array, Array]:
    y -= world.speed
    x = jnp.where((action == 0) & (x > 37.5), x - world.speed, x)
    x = jnp.where((action == 2) & (x < 712.5), x + world.speed, x)
    for paddle_x, paddle_y in zip(world.paddle_x, world.paddle_y, strict=True):
        caught = (abs(y - paddle_y) <= 52.5) & (abs(x - paddle_x) <= 137.5)
        y = jnp.where(caught, paddle_y + 52.5, y)
    return x, y, (y > 1296.5) | (y < 37.5)


def observe(senses: str, x: Array, y: Array, world: World) -> Array:
    passed = sum(y - world.speed < paddle_y - 52.5 for paddle_y in world.paddle_y)
    first = (world.paddle_y.argmax() + passed) % 3

    def from_ball(values: Array, origin: Array) -> list[Array]:
        # Selecting is quicker here than indexing, which becomes a gather under vmap.
        rotations = [(values[k], values[(k + 1) % 3], values[(k + 2) % 3]) for k in range(3)]
        return [jax.lax.select_n(first, *rotation) - origin for rotation in rotations]

    near, *far = from_ball(world.paddle_x, x)
    raw = [
        x,
        y,
        near.clip(-275, 275) if senses == "relative" else near,
        *far,
        *from_ball(world.paddle_y, y),
        world.speed,
    ]
    zero, unit = np.array(SCALES[senses], np.float32)
    return (jnp.stack(raw) - zero) / unit


def play_ball(
    senses: str, params: Any, x: Array, y: Array, world: World
) -> tuple[Array, Array, Array]:
    output = jax.nn.sigmoid(NETWORK.apply(params, observe(senses, x, y, world))[0])  # type: ignore[index]
    return step_ball(x, y, (output >= 0.33).astype(int) + (output > 0.66), world)


@partial(jax.pmap, in_axes=(0, None, None), static_broadcasted_argnums=3)
def _play(population: Any, lanes: Array, max_frames: int, senses: str) -> Array:
    play_all = jax.vmap(jax.vmap(partial(play_ball, senses), (None, 0, 0, 0)), (0, 0, 0, None))

    def goes_on(state: Any) -> Any:
        frame, alive, *_ = state
        return alive.any() & (frame < max_frames)

    def play_frame(state: Any) -> Any:
        frame, alive, x, y, worlds, scores = state
        x, y, out = play_all(population, x, y, worlds)
        return frame + 1, alive & ~out, x, y, jax.vmap(step_world)(worlds, lanes), scores + alive

    ones = jnp.ones((len(jax.tree.leaves(population)[0]), len(lanes)))
    start = (0, ones > 0, 375 * ones, 1258 * ones, jax.vmap(new_world)(lanes), 0 * ones)
    scores: Array = jax.lax.while_loop(goes_on, play_frame, start)[-1]
    return scores


def play(population: Any, lanes: Array, senses: str, max_frames: int = MAX_FRAMES) -> Any:
    """Frames survived, (players, courses). Each core stops when all of its balls are out."""
    players, devices = len(jax.tree.leaves(population)[0]), jax.local_device_count()
    shares = np.resize(np.arange(players), (devices, -(-players // devices)))
    scores = _play(
        jax.tree.map(lambda leaf: np.asarray(leaf)[shares], population), lanes, max_frames, senses
    )
    return np.asarray(scores).reshape(-1, len(lanes))[:players]


def check() -> None:
    """Replay the reference runs, in the doubles that they were computed in, and compare inputs."""
    from swiftroll.games.rapidroll.rules import RapidRoll, RapidRollRules

    for senses in SCALES:
        theirs = observe(senses, jnp.array(375.0), jnp.array(1258.0), new_world(deal([1])[0]))
        if not np.allclose(
            theirs, RapidRoll(RapidRollRules(senses=senses), 1).observe(), atol=1e-5
        ):
            raise SystemExit(f"The JAX game has other {senses} senses.")

    @jax.jit
    def replay(actions: Array, lanes: Array) -> Array:
        def frame(state: Any, action: Array) -> Any:
            x, y, world = state
            x, y, out = step_ball(x, y, action, world)
            return (x, y, step_world(world, lanes)), out

        outs: Array = jax.lax.scan(frame, (375.0, 1258.0, new_world(lanes)), actions)[1]
        return outs.argmax() + 1

    with jax.enable_x64(True):
        for seed, actions, frames in reference_runs():
            found = replay(np.resize(actions, MAX_FRAMES), deal([seed])[0])
            if found != frames:
                raise SystemExit(f"The JAX game ends course {seed} at {found}, not {frames}.")

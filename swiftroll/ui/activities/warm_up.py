"""Compiles the engine's fast path on a background thread. Until then, play goes frame by frame."""

import sys
from collections.abc import Callable, Hashable
from concurrent import futures
from dataclasses import replace
from functools import partial

import numpy as np

from swiftroll.engine.playing.episode import Episode
from swiftroll.engine.playing.setup import GameSetup
from swiftroll.engine.playing.task_actor import TaskActor
from swiftroll.engine.playing.wrapped import WrapsTask
from swiftroll.engine.policies.actor import Actor
from swiftroll.engine.policy import Policy, brains_of, frozen
from swiftroll.engine.runs.config import Config
from swiftroll.engine.trainer import LearnsAsItPlays

SWITCH_SECONDS = 0.0002
"""numba compiles in Python. At the usual 5 ms a turn, it would starve the thread that draws."""

_thread = futures.ThreadPoolExecutor(1, "swiftroll-compiler")
_jobs: dict[Hashable, futures.Future[None]] = {}


def is_ready(setup: GameSetup, policy: Policy, *, blind: bool = False) -> bool:
    """Whether `Episode.advance` has nothing left to compile. The first call starts the work."""
    if not setup.compile:
        return True
    with_game = setup.is_compiled and not blind
    key = type(policy), setup if with_game else None
    if key not in _jobs:
        team = frozen(policy).select(np.zeros(setup.team_size, int))
        _start(key, partial(_play if with_game else _act, setup, team))
    return _jobs[key].done()


def is_ready_to_learn(config: Config) -> bool:
    """The same for an episode whose trainer learns as it plays."""
    key = config.trainer_type, config.setup
    if config.setup.is_compiled and key not in _jobs:
        _start(key, partial(_learn, config))
    return key not in _jobs or _jobs[key].done()


def wait() -> None:
    """Return once all that was asked for is ready."""
    futures.wait(list(_jobs.values()))


def cancel() -> None:
    """Drop the work that has not begun, so that the program ends sooner."""
    for key, job in list(_jobs.items()):
        if job.cancel():
            del _jobs[key]


def _start(key: Hashable, use_once: Callable[[], None]) -> None:
    """Code is compiled on its first use. Errors are dropped: the real play meets them too."""

    def job() -> None:
        usual = sys.getswitchinterval()
        sys.setswitchinterval(SWITCH_SECONDS)
        try:
            use_once()
        finally:
            sys.setswitchinterval(usual)

    _jobs[key] = _thread.submit(job)


def _play(setup: GameSetup, team: Policy) -> None:
    Episode(setup, team, [0]).advance(1)


def _act(setup: GameSetup, team: Policy) -> None:
    """Without the game: one that is not compiled may not be safe on two threads."""
    observations = np.zeros((len(setup.sample.inputs), 1, 1), np.float32)
    for side_by_side in (True, False):
        if brains := brains_of(team, side_by_side=side_by_side):
            actor, memory = Actor(brains, setup.action_space, 1, [0]), team.blank_memory(1)[:, :1]
            actor.decide(observations, memory, np.ones((1, 1), bool), 0)
            if isinstance(game := setup.sample, WrapsTask):
                quick = TaskActor(brains, setup.action_space, memory, [0], game.translation())
                quick.choose(np.zeros((1, len(observations))), np.zeros(1, np.intp), 0)


def _learn(config: Config) -> None:
    task = replace(config.task, population=config.setup.team_size)
    trainer = config.trainer_type(config.trainer_settings, task, np.random.default_rng(0))
    assert isinstance(trainer, LearnsAsItPlays)
    Episode(config.setup, trainer.propose(), [0], trainer.experience).advance(1)

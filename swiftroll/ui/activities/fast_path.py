"""Compiles the engine's fast path on a background thread. Until then, play goes frame by frame."""

import sys
from collections.abc import Hashable
from concurrent import futures

import numpy as np

from swiftroll.engine.playing.episode import Episode
from swiftroll.engine.playing.setup import GameSetup
from swiftroll.engine.policies.actor import Actor
from swiftroll.engine.policy import Policy, brains_of, frozen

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
        # A real play meets the same errors, and reports them.
        team = frozen(policy).select(np.zeros(setup.team_size, int))
        _jobs[key] = _thread.submit(_rehearse, setup, team, with_game)
    return _jobs[key].done()


def wait() -> None:
    """Return once all that was asked for is ready."""
    futures.wait(list(_jobs.values()))


def cancel() -> None:
    """Drop the work that has not begun, so that the program ends sooner."""
    for key, job in list(_jobs.items()):
        if job.cancel():
            del _jobs[key]


def _rehearse(setup: GameSetup, team: Policy, with_game: bool) -> None:
    """Code is compiled on its first use, so use it once."""
    usual = sys.getswitchinterval()
    sys.setswitchinterval(SWITCH_SECONDS)
    try:
        if with_game:
            Episode(setup, team, [0]).advance(1)
            return
        observations = np.zeros((len(setup.sample.inputs), 1, 1), np.float32)
        for side_by_side in (True, False):
            if brains := brains_of(team, side_by_side=side_by_side):
                Actor(brains, len(observations), 1, [0]).act(observations, np.ones((1, 1), bool), 0)
    finally:
        sys.setswitchinterval(usual)

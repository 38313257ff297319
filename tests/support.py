"""Small runs that every game and trainer can finish in a moment."""

import itertools

from swiftroll import registry
from swiftroll.config.resolve import entries_of, resolve
from swiftroll.engine.runs.config import Config
from swiftroll.engine.runs.run import Run
from swiftroll.store.opening import open_run

GAMES = registry.playable_games()
TRAINERS = registry.TRAINERS.built_in()
PAIRS = list(itertools.product(GAMES, TRAINERS))
SMALL = {"population": 12, "courses": 2, "max_frames": 300, "unseen_courses": 2, "challengers": 2}
SMALL |= {"dqn.hidden": 8, "dqn.train_every": 50}


def small(game="rapidroll", **settings):
    """Settings by dotted key, with `__` for the dot."""
    # Squads need a few seconds to form before they decide anything.
    longer = {"max_frames": 700} if game == "towerdefense" else {}
    fewer_kept = {"ga.keep_best": 3} if game == "siege" else {}
    return SMALL | longer | fewer_kept | dotted(settings)


def dotted(settings):
    return {key.replace("__", "."): value for key, value in settings.items()}


def default_config(game="rapidroll", **settings):
    return resolve(entries_of({"game": game} | dotted(settings), "test"))


def small_config(game="rapidroll", **settings):
    return default_config(game, **small(game, **settings))


def small_run(game="rapidroll", out=None, window=False, **settings):
    return open_run(game, entries_of(small(game, **settings), "test"), out, window=window)


def small_options(game="rapidroll", **settings):
    return [f"--set={key}={value}" for key, value in small(game, **settings).items()]


def same_state(first, second):
    """Whether two pieces of saved state agree, bit for bit."""
    if isinstance(first, dict):
        return first.keys() == second.keys() and all(same_state(first[k], second[k]) for k in first)
    if hasattr(first, "tobytes"):
        return (first.dtype, first.shape, first.tobytes()) == (
            second.dtype,
            second.shape,
            second.tobytes(),
        )
    return first == second


def config_of(kind, trainer="ga", **settings):
    """For a game class that is on no shelf."""
    values = {"game": kind.__name__, "trainer": trainer} | dotted(settings)
    return Config.build(kind, {trainer: registry.trainer(trainer)}, values)


def trained(config, generations):
    run = Run(config)
    run.run_to(generations)
    return run

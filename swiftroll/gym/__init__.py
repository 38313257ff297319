"""The games as Gymnasium environments: `gymnasium.make("swiftroll.gym:swiftroll/NAME-v0")`.

Importing this module registers every game.
"""

import re
from contextlib import suppress
from pathlib import Path

import gymnasium

from swiftroll import registry
from swiftroll.engine.game import traits_of
from swiftroll.errors import UserError
from swiftroll.gym.options import name_of
from swiftroll.gym.plays import takes_turns
from swiftroll.gym.single import GameEnv
from swiftroll.gym.vector import GameVectorEnv

__all__ = ["GameEnv", "GameVectorEnv", "register"]


def register(game: str | Path | type) -> str:
    """Register a game by its name, .py file or class. Returns the id to give `gymnasium.make`."""
    if not isinstance(game, type):
        game = str(Path(game).expanduser().resolve() if str(game).endswith(".py") else game)
    name = name_of(game)
    kind = registry.game(name)
    if traits_of(kind).argument:
        raise UserError(f"{name} is a whole family of games, so it cannot be one environment.")
    by_name = name in registry.GAMES.built_in() or (
        isinstance(game, str) and not game.endswith(".py")
    )
    words = re.findall(r"[^\W_]+", kind.title or name if by_name else name)
    env_id = f"swiftroll/{''.join(word[0].upper() + word[1:] for word in words)}-v0"
    # The file or class goes along for environments that are made in other processes.
    kwargs = {"game": name if by_name else game}
    if env_id not in gymnasium.registry or gymnasium.spec(env_id).kwargs != kwargs:
        # With no vector form of its own, `make_vec` steps separate environments.
        vector = None if takes_turns(kind, kind.Rules()) else f"{__name__}:GameVectorEnv"
        gymnasium.register(env_id, f"{__name__}:GameEnv", vector_entry_point=vector, kwargs=kwargs)
    return env_id


for _name in registry.GAMES.names():
    # A broken plugin must not take the other games with it. `register(name)` says what is wrong.
    with suppress(Exception):
        register(_name)

"""A person's best scores, by game and rules."""

import json
from collections.abc import Callable
from contextlib import suppress

from swiftroll.config.writer import describe
from swiftroll.engine.playing.setup import GameSetup
from swiftroll.errors import UserError
from swiftroll.store import files
from swiftroll.store.archive import RUNS

PATH = RUNS / "personal-bests.json"


def enter(
    setup: GameSetup, score: float, better: Callable[[float, float], float], kind: str = ""
) -> float:
    """Keep the score if it is the best so far under these rules, and return that best.

    `kind` keeps apart the scores that one game gives for different things.
    """
    rules = describe(setup.rules.model_dump(exclude_defaults=True))
    key = " ".join(filter(None, [setup.name, kind, rules]))
    bests: dict[str, float] = {}
    with suppress(UserError, *files.DAMAGE):
        bests = {name: float(best) for name, best in json.loads(files.read(PATH)).items()}
    bests[key] = better(bests.get(key, score), score)
    # A read-only folder should not spoil the game.
    with suppress(files.WriteError, OSError):
        RUNS.mkdir(exist_ok=True)
        files.write(PATH, json.dumps(bests, indent=1).encode())
    return bests[key]

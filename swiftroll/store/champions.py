"""champion.json: one player, as data only."""

import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat

from swiftroll import registry
from swiftroll.engine.arrays import Data
from swiftroll.engine.playing.setup import GameSetup
from swiftroll.engine.playing.wrapped import WrapsTask
from swiftroll.engine.policy import KINDS, Policy, Storable, data_of
from swiftroll.engine.runs.champion import Champion
from swiftroll.engine.runs.config import General
from swiftroll.errors import SettingError, UserError, match
from swiftroll.paths import ASSETS
from swiftroll.store import files, migrations, record

NAME = "champion.json"
RIVAL = "rival.json"
"""The champion of the other side, in a game that has two."""
SHIPPED = ASSETS / "champions"
Byte = Annotated[int, Field(ge=0, le=255)]


class _Stored(BaseModel):
    model_config = ConfigDict(defer_build=True)

    game: str
    rules: dict[str, Any]
    max_frames: int
    inputs: list[str]
    actions: list[str]
    trainer: str
    generation: int
    score: FiniteFloat
    colour: tuple[Byte, Byte, Byte]
    policy: dict[str, Any]
    code: str = ""
    side: int = Field(0, ge=0, le=1)
    opponents: dict[str, dict[str, Any]] = Field({}, max_length=100)


def to_data(champion: Champion) -> Data:
    setup = champion.setup
    opponents = {str(at): policy_to_data(one) for at, one in enumerate(setup.opponents)}
    return files.stamp("champion") | {
        "game": setup.name,
        "trainer": champion.trainer,
        "generation": champion.generation,
        "score": champion.score,
        "code": champion.code,
        "colour": champion.colour,
        "max_frames": setup.max_frames,
        "rules": dict(setup.rules),
        "inputs": [sense.name for sense in setup.sample.inputs],
        "actions": setup.action_space.names,
        "policy": policy_to_data(champion.policy),
        **({"side": setup.side, "opponents": opponents} if setup.sides else {}),
    }


def policy_to_data(policy: Policy) -> Data:
    return {"kind": policy.kind} | data_of(policy)


def policy_from_data(data: Data, setup: GameSetup) -> Policy:
    game = setup.sample
    return _policy_kind(data["kind"]).from_data(data, len(game.inputs), game.actions)


def from_data(data: Data) -> Champion:
    stored = _Stored.model_validate(migrations.champion(data))
    name = registry.GAMES.resolve(stored.game)
    kind = registry.game(name)
    try:
        max_frames = General.read({"max_frames": stored.max_frames}).max_frames
        rules = stored.rules
        if issubclass(kind, WrapsTask):
            rules = dict(kind.trained_rules(rules, stored.inputs))
        setup = GameSetup(name, kind, kind.Rules.read(rules, "rules."), max_frames)
    except SettingError as error:
        raise ValueError(f"it does not fit the game {name}: {error}") from None
    if stored.side >= max(len(setup.sides), 1) or (stored.opponents and not setup.sides):
        raise ValueError(f"its sides are not those of the game {name}")
    if setup.sides:
        setup = replace(setup, side=stored.side)
        other = setup.other_side()
        opponents = tuple(policy_from_data(one, other) for one in stored.opponents.values())
        setup = replace(setup, opponents=opponents)
    inputs, actions = [sense.name for sense in setup.sample.inputs], setup.action_space.names
    if (stored.inputs, stored.actions) != (inputs, actions):
        raise ValueError(f"its inputs or actions are not those of the game {name}")
    policy = policy_from_data(stored.policy, setup)
    return Champion(
        setup, policy, stored.colour, stored.trainer, stored.generation, stored.score, stored.code
    )


def _policy_kind(kind: str) -> type[Storable]:
    # A kind is known once the trainer that makes it has been imported.
    for trainer in registry.TRAINERS.names() if kind not in KINDS else ():
        with suppress(UserError):
            registry.TRAINERS.module(trainer)
    found = KINDS.get(kind)
    if not (found and issubclass(found, Storable)):
        raise ValueError(
            f"its policy is of the unknown kind {kind!r:.40}. If it is your own, name its file "
            "with --load FILE.py"
        )
    return found


def content_of(champion: Champion) -> bytes:
    lines = [f' "{key}": {files.to_json(value)}' for key, value in to_data(champion).items()]
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def save(champion: Champion, path: Path) -> None:
    files.write(path, content_of(champion))


def shipped(game: str) -> Path | None:
    known = {path.stem: path for path in SHIPPED.glob("*.json")}
    return known.get(match(game, known) or "")


def load(what: str | Path) -> Champion:
    """From a run folder, a champion file, or the name of a game whose champion ships."""
    path = Path(what).expanduser()
    folder = path if path.is_dir() else None
    if folder and (folder / NAME).exists():
        path = folder / NAME
    elif not path.is_file():
        found = shipped(str(what))
        if folder and not found:
            raise UserError(f"{folder} holds no {NAME}. A run has one after its first generation.")
        if not found:
            names = ", ".join(sorted(file.stem for file in SHIPPED.glob("*.json")))
            raise UserError(
                f"{what} is not a run folder, a champion file, or a game whose champion ships "
                f"({names})."
            )
        path, folder = found, None
    content = files.read(path)
    try:
        data = json.loads(content)
        files.check_stamp(data, "champion", path)
        champion = from_data(data)
    except (*files.DAMAGE, SettingError) as error:
        raise UserError(f"{path} is not a usable champion: {files.cause(error)}.") from None
    game = record.peek(folder).get("game") if folder else None
    if game not in (None, champion.setup.name):
        raise UserError(f"{path} is a champion of {champion.setup.name}, in a run of {game}.")
    return champion

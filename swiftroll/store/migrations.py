"""Reads what an earlier format version stored as the present one. The files stay as they are."""

from swiftroll.engine.arrays import Data

_POLICY_SINCE_2 = {
    "recurrent": False,
    "loops": {"sources": [], "targets": [], "weights": []},
    "one_hot": [],
    "steps": 2,
}
"""Version 1 had no memory, no one-hot inputs, and no axes to cut into steps."""


SETTINGS_SINCE_2 = {"cmaes.patience": 0}
"""Version 1 lacked these, and a game's own default would change how such a run goes on."""
KEYS_SINCE_2 = {
    *SETTINGS_SINCE_2,
    *("compile", "schedule", "network.recurrent", "neat.add_loop", "qlearning.steps"),
}
"""All that it lacked, but for games' rules. The defaults of the others do as it did."""


def settings(data: Data) -> Data:
    """Of a record's first line."""
    stored: Data = data["settings"]
    return SETTINGS_SINCE_2 | stored if data["version"] < 2 else stored


def champion(data: Data) -> Data:
    if data["version"] < 2:
        data = data | {"policy": _POLICY_SINCE_2 | data["policy"]}
    return data

"""Picks the picture of a champion's policy."""

from dataclasses import replace

import numpy as np

from swiftroll.engine.figures import figure
from swiftroll.engine.policies.table import Tables
from swiftroll.engine.policy import Diagram, explanation
from swiftroll.engine.runs.champion import Champion

from .network import NetworkPicture, output_names
from .picture import Picture
from .table import TablePicture


def picture_of(champion: Champion) -> Picture | None:
    """None for a user's own policy that cannot explain itself."""
    setup, policy = champion.setup, champion.policy
    inputs = [sense.name for sense in setup.sample.inputs]
    title = f"{setup.title}: a champion that scores {figure(champion.score)}"
    if isinstance(policy, Tables):
        return TablePicture(policy, inputs, title)
    shown = explanation(policy, 0, np.zeros(len(inputs), np.float32), None)
    if not isinstance(shown, Diagram):
        return None
    outputs = int(np.count_nonzero(shown.columns == shown.columns.max()))
    space = replace(setup.action_space, parts=shown.parts or setup.action_space.parts)
    return NetworkPicture(shown, inputs, output_names(space, outputs), title)

"""A Gymnasium task's settings, and what they make of its observations and actions."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from importlib.util import find_spec
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from pydantic import Field, model_validator

from swiftroll.engine import mappings
from swiftroll.engine.actions import Declared
from swiftroll.engine.game import Input
from swiftroll.engine.mappings import FrozenMapping
from swiftroll.engine.playing.wrapped import Translation
from swiftroll.engine.settings import Settings, setting
from swiftroll.errors import SettingError

from . import scale

if TYPE_CHECKING:
    from .task import GymTask


class GymRules(Settings):
    task: str = setting("CartPole-v1", "The id of a Gymnasium task.", restart=True)
    options: FrozenMapping = setting(
        FrozenMapping(),
        "Arguments for the task's constructor, such as {is_slippery: false}. It may also hold "
        "max_episode_steps.",
    )
    # It is the players' business, so it is left out of dumps that describe the game.
    scale: Annotated[str, Field(exclude=True)] = setting(
        "",
        "Ranges to scale inputs by in place of the declared ones, such as obs 1 (-2 to 2). "
        "Where none is given, random play measures those that the task lacks.",
        restart=True,
    )
    action_limit: float = setting(
        1.0,
        "How far a continuous action goes where the task sets it no limit.",
        1e-6,
        1e6,
        restart=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _pin_scale(cls, values: dict[str, Any]) -> dict[str, Any]:
        """Measured once, the scale goes with the rules into workers, runs and champions."""
        name = values.get("task", cls.model_fields["task"].default)
        task = find(name, mappings.parse(values.get("options")))
        return values | {"scale": _scale_text(task, _ranges(task, values.get("scale", "")))}


def find(name: str, options: Mapping[str, Any]) -> GymTask:
    """Gymnasium is imported only now, since every menu imports this package."""
    if not find_spec("gymnasium"):
        raise SettingError(
            "rules.task", "Gymnasium tasks need the gym extra: pip install gymnasium"
        )
    from . import task

    return task.find(name, options)


def with_scale_from_names(rules: Mapping[str, Any], inputs: Sequence[str]) -> Mapping[str, Any]:
    read = GymRules.read(rules, "rules.")
    task = find(read.task, read.options)
    return {**rules, "scale": _scale_text(task, scale.from_names(task.declared, inputs))}


def _ranges(task: GymTask, text: str) -> scale.Ranges:
    owner, _, listed = text.rpartition(":")
    if owner == task.name:
        ranges = scale.read(listed, scale.fill(task.declared, task.measured), stored=True)
    else:
        # A config copied from another task brings that task's scale, which means nothing here.
        ranges = scale.read("" if owner else listed, task.measured)
    for index in (index for span in task.observations.one_hot for index in span):
        if not owner and (ranges.low[index], ranges.high[index]) != (-1, 1):
            raise SettingError(scale.KEY, f"{scale.KEY}: obs {index} is 0 or 1, and has no scale.")
        ranges.low[index], ranges.high[index] = -1, 1
    return ranges


def _scale_text(task: GymTask, ranges: scale.Ranges) -> str:
    return f"{task.name}: {scale.write(ranges, task.declared)}".strip()


class Interface(NamedTuple):
    """The task as a policy meets it."""

    inputs: Sequence[Input]
    actions: Declared
    translation: Translation


@lru_cache(16)
def interface(task: GymTask, rules: GymRules) -> Interface:
    from .actions import actions_of

    observed, ranges = task.observations, _ranges(task, rules.scale)
    one_hot = {index for span in observed.one_hot for index in span}
    inputs = [
        Input(label, 0, 1) if index in one_hot else Input(ranges.named(label, index))
        for index, label in enumerate(observed.labels)
    ]
    actions, first, array = actions_of(task.action_space, rules.action_limit)
    translation = Translation(
        observed.flatten, observed.leaves, *ranges, first, array, observed.has_doubles
    )
    return Interface(inputs, actions, translation)

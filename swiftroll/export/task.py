"""A wrapped task's `Translation` as Python source that needs only numpy, imported as `np`."""

from swiftroll.engine.arrays import Floats
from swiftroll.engine.playing.wrapped import Translation

_INPUTS = '''\
# Each part of an observation: the keys that lead to it, and its values if it is discrete.
LEAVES = {leaves!a}
OBSERVED_LOW = np.array({low})
OBSERVED_HIGH = np.array({high})


def inputs(observation):
    """The observation, flattened as Gymnasium does and scaled as in training."""
    flattened = []
    for path, options in LEAVES:
        part = observation
        for key in path:
            part = part[key]
        numbers = np.asarray(part, np.float64).ravel()
        one_hot = [np.array(values) == number for values, number in zip(options, numbers)]
        flattened += one_hot or [numbers]
    observed = np.concatenate(flattened).reshape(len(OBSERVED_LOW))
    return (2 * (observed - OBSERVED_LOW) / (OBSERVED_HIGH - OBSERVED_LOW) - 1).astype(np.float32)


'''

_INDEX = '''\
FIRST_ACTION = {first}


def task_action(action):
    """The task's own number for an action."""
    return FIRST_ACTION + int(action)


'''

_ARRAY = '''\
FIRST_ACTION = np.array({first})
ACTION_LOW = np.array({low})
ACTION_HIGH = np.array({high})


def task_action(action):
    """The array that the task takes, from a number for each part."""
    values = np.clip(np.asarray(action, np.float64) + FIRST_ACTION, ACTION_LOW, ACTION_HIGH)
    return {values}.astype({dtype!a}).reshape({shape})


'''


def source(translation: Translation) -> str:
    """Defines `inputs(observation)` and `task_action(action)`, and ends in two blank lines."""
    inputs = _INPUTS.format(
        leaves=[tuple(leaf) for leaf in translation.leaves],
        low=_exactly(translation.low),
        high=_exactly(translation.high),
    )
    if (array := translation.action_array) is None:
        return inputs + _INDEX.format(first=translation.first_action)
    return inputs + _ARRAY.format(
        first=_exactly(translation.first_action),
        low=_exactly(array.low),
        high=_exactly(array.high),
        values="np.rint(values)" if array.is_whole else "values",
        dtype=array.dtype,
        shape=array.shape,
    )


def _exactly(numbers: Floats) -> str:
    """These are float64, so they need more digits than a network's weights."""
    return repr(numbers.tolist())

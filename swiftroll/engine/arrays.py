"""Short names for the array types in use. Shapes are given where they are used."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]

Data = dict[str, Any]
"""Saved state: JSON values, numeric arrays, and dicts of those. Never objects."""

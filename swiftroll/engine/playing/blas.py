"""Keeps numpy's matrix library on one thread.

It rounds differently with each number of threads, and a run must not depend on that. The matrices
are too small to gain from threads anyway.
"""

import os
from contextlib import AbstractContextManager
from functools import cache
from typing import Any

ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1", "VECLIB_MAXIMUM_THREADS": "1"}


def pin_environment() -> None:
    """For a process of our own, before it imports numpy."""
    os.environ.update(ONE_THREAD)


def one_thread() -> AbstractContextManager[object]:
    """For a block of work in anybody's process."""
    # macOS's Accelerate has no switch that threadpoolctl can reach. It heeds only this variable.
    os.environ["VECLIB_MAXIMUM_THREADS"] = "1"
    limit: AbstractContextManager[object] = _thread_pools().limit(limits=1, user_api="blas")
    return limit


@cache
def _thread_pools() -> Any:
    import numpy  # noqa: F401 (the controller finds only the libraries that are loaded)
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()

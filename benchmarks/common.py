"""What the benchmarks share: running the command, and printing what was found."""

import argparse
import csv
import json
import multiprocessing
import os
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from swiftroll.engine.playing.workers import cores

if TYPE_CHECKING:
    from swiftroll.engine.runs.config import Config

T = TypeVar("T")
ROOT = Path(__file__).resolve().parent.parent
SEEDS = (1, 2, 3, 4, 5)
"""No default was tuned on these."""


class Trained(NamedTuple):
    folder: Path
    seconds: float
    """Wall time from the command to its exit."""
    history: list[dict[str, str]]


def python(*arguments: object, folder: Path = ROOT, **environment: str) -> str:
    """Run a new interpreter by default at the top of the checkout, and return what it printed."""
    command = [sys.executable, *map(str, arguments)]
    environment = os.environ | {"PYTHONUTF8": "1"} | environment
    done = subprocess.run(
        command, capture_output=True, encoding="utf-8", cwd=folder, env=environment
    )
    if done.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{done.stderr}")
    return done.stdout


def config_of(what: str, settings: Mapping[str, object]) -> Config:
    # Imported here, so that a peer's start-up is not charged for it.
    from swiftroll.config.resolve import entries_of
    from swiftroll.config.source import find

    return find(what).with_overrides(entries_of(settings, "the benchmark")).load()


def swiftroll(*arguments: object, **environment: str) -> str:
    """From a folder with no ./configs, so that each version uses its own."""
    return python("-m", "swiftroll", *arguments, folder=ROOT / "benchmarks", **environment)


@contextmanager
def trained(what: str, seed: int, *options: object, **environment: str) -> Iterator[Trained]:
    """`swiftroll train WHAT --seed SEED OPTIONS`, into a folder that lasts as long as the block."""
    with tempfile.TemporaryDirectory() as scratch:
        folder, started = Path(scratch) / "run", time.perf_counter()
        swiftroll("train", what, "--seed", seed, "--out", folder, *options, **environment)
        seconds = time.perf_counter() - started
        with (folder / "history.csv").open(encoding="utf-8", newline="") as file:
            history = list(csv.DictReader(file))
        yield Trained(folder, seconds, history)


def evaluate(champion: Path | str, courses: int = 200) -> dict[str, Any]:
    """What `swiftroll eval --json` prints."""
    figures: dict[str, Any] = json.loads(
        swiftroll("eval", champion, "--courses", courses, "--json")
    )
    return figures


def each[T](job: Callable[..., T], *arguments: Iterable[Any]) -> list[T]:
    """`map` on every core, for work that is not timed."""
    with ProcessPoolExecutor(cores(), multiprocessing.get_context("spawn")) as pool:
        return list(pool.map(job, *arguments))


def spread(figures: Sequence[float]) -> str:
    return f"{median(figures):,.0f} ({min(figures):,.0f} to {max(figures):,.0f})"


def median_with_interval(
    sample: Sequence[float], decimals: int = 0, over: Sequence[float] = (1,)
) -> str:
    """The median, or its ratio to that of `over`, with a 95 % bootstrap interval."""
    import numpy as np

    rng = np.random.default_rng(0)
    top, bottom = (np.median(rng.choice(one, (10_000, len(one))), axis=1) for one in (sample, over))
    low, high = np.percentile(top / bottom, [2.5, 97.5], method="nearest")
    middle, form = median(sample) / median(over), f",.{decimals}f"
    return f"{middle:{form}} ({low:{form}} to {high:{form}})"


def seeded_parser(description: str | None, seeds: Sequence[int] = SEEDS) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--seeds", type=int, nargs="+", default=seeds, metavar="N")
    return parser


def hardware(*packages: str) -> str:
    """One line on this machine, with the versions of numpy and `packages`."""
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    processor = names[0] if names else platform.processor() or platform.machine()
    versions = ", ".join(f"{name} {version(name)}" for name in ("numpy", *packages))
    software = f"{platform.system()}, Python {platform.python_version()}, {versions}"
    return f"{processor}, {cores()} cores; {software}"


def note(text: str) -> None:
    """Progress goes to standard error, which leaves the tables alone on standard output."""
    print(text, file=sys.stderr, flush=True)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """As Markdown, with the columns lined up."""
    cells = [[str(cell) for cell in row] for row in (header, *rows)]
    widths = [max(3, *map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    print()
    for row in cells:
        print("|", " | ".join(map(str.ljust, row, widths, strict=True)), "|", flush=True)

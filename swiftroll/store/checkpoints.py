"""checkpoints/NNNNNN.npz: a run's state after a generation, as plain arrays and one JSON text."""

import io
import json
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from swiftroll.engine.arrays import Data
from swiftroll.engine.runs.config import Config
from swiftroll.engine.runs.history import Generation, Snapshot
from swiftroll.store import champions, files, rivalry

FOLDER = "checkpoints"
KEEP_NEWEST = 3
KEEP_MOST = 40
KEEP_BYTES = 30_000_000
MAX_BYTES = 2_000_000_000

DAMAGE = (
    *files.DAMAGE,
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    RuntimeError,
    MemoryError,
)


def listing(run_folder: Path) -> dict[int, Path]:
    """By generation, oldest first."""
    found = (run_folder / FOLDER).glob("*.npz")
    return dict(sorted((int(path.stem), path) for path in found if path.stem.isdecimal()))


def save(run_folder: Path, snapshot: Snapshot, row: Generation) -> None:
    arrays: dict[str, Any] = {}
    state = files.stamp("checkpoint") | {
        "row": [row.generation, row.steps, row.mean],
        "rng": snapshot.rng,
        "trainer": snapshot.trainer,
        "champion": snapshot.champion and champions.to_data(snapshot.champion),
    }
    state |= {"rivalry": rivalry.to_data(snapshot.rivalry)} if snapshot.rivalry else {}
    text = files.to_json(_lift_arrays(state, "", arrays))
    arrays["state"] = np.frombuffer(text.encode(), np.uint8)
    content = io.BytesIO()
    np.savez(content, allow_pickle=False, **arrays)
    with files.writing(run_folder / FOLDER):
        (run_folder / FOLDER).mkdir(exist_ok=True)
    files.write(run_folder / FOLDER / f"{snapshot.generation:06}.npz", content.getvalue())
    _thin(run_folder, snapshot.generation)


def load(path: Path, config: Config, row: Generation) -> Snapshot:
    """Raises one of DAMAGE, unless it is whole and follows `row`."""
    with path.open("rb") as file:
        if not zipfile.is_zipfile(file):
            raise ValueError("it is empty or cut short")
        file.seek(0)
        with np.load(file, allow_pickle=False) as arrays:
            if sum(member.file_size for member in arrays.zip.infolist()) > MAX_BYTES:
                raise ValueError(f"it unpacks to more than {MAX_BYTES:,} bytes")
            state = json.loads(
                arrays["state"].tobytes(),
                object_hook=lambda item: arrays[item["$array"]] if "$array" in item else item,
            )
    files.check_stamp(state, "checkpoint", path)
    if state["row"] != [row.generation, row.steps, row.mean]:
        raise ValueError("it belongs to another run")
    champion = champions.from_data(state["champion"])
    sides = (
        rivalry.from_data(state["rivalry"], config, row.generation) if config.setup.sides else None
    )
    return Snapshot(row.generation, config, state["rng"], state["trainer"], champion, sides)


def _lift_arrays(data: Data, prefix: str, arrays: dict[str, Any]) -> Data:
    """A copy of `data` in which each array is replaced by its name in `arrays`."""
    lifted: Data = {}
    for key, value in data.items():
        name = f"{prefix}{key}"
        if isinstance(value, np.ndarray):
            arrays[name] = value
            lifted[key] = {"$array": name}
        else:
            lifted[key] = _lift_arrays(value, f"{name}.", arrays) if type(value) is dict else value
    return lifted


def _thin(run_folder: Path, newest: int) -> None:
    """Keep the newest few, and spread the rest evenly over the run."""
    paths = listing(run_folder)
    kept = [generation for generation in paths if generation <= newest]
    with files.writing(run_folder / FOLDER):
        room = min(KEEP_MOST, max(KEEP_NEWEST, KEEP_BYTES // paths[kept[-1]].stat().st_size))
        while len(kept) > room:
            before = [0, *kept]
            least_missed = min(
                range(len(kept) - KEEP_NEWEST), key=lambda i: kept[i + 1] - before[i]
            )
            # On Windows another program may hold it. The next save tries again.
            with suppress(PermissionError):
                paths[kept.pop(least_missed)].unlink()

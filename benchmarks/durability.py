"""Kill training at random moments, and run it for very long. Nothing may be lost or pile up."""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from benchmarks.common import hardware, swiftroll

CASES = (
    ("rapidroll", "--set=max_frames=1500"),
    ("dino", "--set=max_frames=1500", "--trainer=neat"),
    ("towerdefense", "--set=max_frames=1500", "--trainer=qlearning"),
    ("rapidroll", "--set=max_frames=1500", "--trainer=cmaes"),
)


def recorded(folder: Path) -> int:
    path = folder / "record.jsonl"
    return path.read_bytes().count(b"\n") - 1 if path.exists() else -1


def start(*arguments: object) -> subprocess.Popen[bytes]:
    command = [sys.executable, "-m", "swiftroll", "train", *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def kills(scratch: Path, case: tuple[str, ...], count: int, rng: random.Random) -> None:
    killed, whole, lost = scratch / "killed", scratch / "whole", 0
    for _ in range(count):
        arguments = [killed] if recorded(killed) >= 0 else [*case, "--out", killed]
        process = start(*arguments, "--generations=1000000")
        time.sleep(rng.uniform(0.3, 2.2))
        assert process.poll() is None, "the run did not resume"
        finished = recorded(killed)
        process.kill()
        process.wait()
        lost = max(lost, finished - recorded(killed))
    total = recorded(killed) + 2
    swiftroll("train", killed, "--generations", total)
    swiftroll("train", *case, "--out", whole, "--generations", total)
    names = ("history.csv", "champion.json", "record.jsonl")
    same = all((killed / name).read_bytes() == (whole / name).read_bytes() for name in names)
    print(
        f"{' '.join(case)}: {count} kills over {total} generations, {lost} finished generations "
        f"lost, {'identical to' if same else 'DIFFERENT from'} an undisturbed run",
        flush=True,
    )


def long_run(folder: Path, generations: int) -> None:
    short = ("--set=max_frames=40", "--workers=1")
    process = start("rapidroll", *short, "--out", folder, "--generations", generations)
    memory = {}
    for mark in (generations // 10, generations // 2, generations * 19 // 20):
        while recorded(folder) < mark:
            time.sleep(0.1)
        memory[mark] = psutil.Process(process.pid).memory_info().rss / 1e6
    process.wait()
    size = sum(path.stat().st_size for path in folder.rglob("*")) / 1e6
    print(", ".join(f"{used:.0f} MB at generation {mark:,}" for mark, used in memory.items()))
    print(f"The folder holds {size:.1f} MB after {recorded(folder):,} generations")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--generations", type=int, default=2000)
    arguments = parser.parse_args()
    print(hardware())
    rng = random.Random(1)
    for case in CASES if arguments.kills else ():
        with tempfile.TemporaryDirectory() as scratch:
            kills(Path(scratch), case, arguments.kills // len(CASES), rng)
    if arguments.generations:
        with tempfile.TemporaryDirectory() as scratch:
            long_run(Path(scratch) / "run", arguments.generations)


if __name__ == "__main__":
    main()

"""Time and memory as the population and the network grow, and the Gymnasium adapter's speed."""

import argparse
import csv
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import gymnasium
import psutil

from benchmarks.common import hardware, print_table

CASES = (
    ("population=250",),
    ("population=2500",),
    ("population=25000",),
    ("population=250", "network.hidden=64,64"),
)
WORK = ("--generations=3", "--set=max_frames=1000", "--set=courses=8", "--workers=1")


def train(*settings: str) -> list[str]:
    with tempfile.TemporaryDirectory() as scratch:
        out, peak, started = Path(scratch) / "run", 0, time.perf_counter()
        command = [sys.executable, "-m", "swiftroll", "train", "rapidroll", f"--out={out}", *WORK]
        command += [f"--set={setting}" for setting in settings]
        process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.01)
        seconds = time.perf_counter() - started
        with (out / "history.csv").open(newline="") as file:
            steps = sum(int(row["steps"]) for row in csv.DictReader(file)) / 1e6
    return [" ".join(settings), f"{steps:.1f}", f"{seconds:.1f}", f"{peak / 1e6:.0f}"]


def gym_steps(name: str, count: int, seconds: float = 2) -> str:
    env_id = f"swiftroll.gym:swiftroll/{name}-v0"
    env = gymnasium.make_vec(env_id, count) if count > 1 else gymnasium.make(env_id)
    env.reset(seed=0)
    env.action_space.seed(0)
    actions, steps = [env.action_space.sample() for _ in range(100)], 0
    deadline = time.perf_counter() + seconds
    while time.perf_counter() < deadline:
        died = env.step(actions[steps % 100])[2]
        steps += 1
        if count == 1 and died:
            env.reset()
    return f"{steps * count / seconds:,.0f}"


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    print(hardware("gymnasium"))
    print_table(["Settings", "Million steps", "Seconds", "Peak MB"], [train(*one) for one in CASES])
    counts = (1, 16, 1024)
    print_table(
        ["Steps a second, random actions", *(f"{count:,} at once" for count in counts)],
        [[name, *(gym_steps(name, count) for count in counts)] for name in ("RapidRoll", "Dino")],
    )


if __name__ == "__main__":
    main()

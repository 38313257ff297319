"""Every command's wall time, small and large, and each game with each trainer."""

import argparse
import shlex
import tempfile
import time

from benchmarks.common import hardware, print_table, swiftroll, trained
from swiftroll import registry

LINES = (
    "--help",
    "list",
    "config dino",
    "train rapidroll --generations 1 --out @/one",
    "train rapidroll --generations 2000 --set max_frames=40 --out @/long",
    "train @/long --generations 2001",
    "train @/long --from-generation 1000 --generations 1001 --out @/fork",
    "train rapidroll --generations 1 --set population=25000 --set max_frames=400 --out @/wide",
    "train @/wide --generations 1",
    "eval rapidroll --courses 1",
    "eval rapidroll --courses 200",
    "eval rapidroll --courses 5000",
    "eval dino --courses 200",
    "eval dino --courses 5000",
    "eval towerdefense --courses 200",
    "watch rapidroll --record @/a.gif",
    "watch towerdefense --record @/b.gif",
    "export dino --format py",
    "export dino --format js",
)


def commands() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        for line in LINES:
            start = time.perf_counter()
            swiftroll(*(word.replace("@", scratch) for word in shlex.split(line)))
            rows.append([f"`{line.replace('@/', '')}`", f"{time.perf_counter() - start:.2f}"])
    print_table(["swiftroll …", "Seconds"], rows)


def pairs(generations: int = 3) -> None:
    trainers, rows = registry.TRAINERS.built_in(), []
    for game in registry.playable_games():
        rows.append([game])
        for trainer in trainers:
            with trained(game, 1, "--trainer", trainer, "--generations", generations) as run:
                rows[-1].append(f"{run.seconds:.1f}")
    print_table([f"Seconds for {generations} generations", *trainers], rows)


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    print(hardware())
    commands()
    pairs()


if __name__ == "__main__":
    main()

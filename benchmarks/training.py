"""Steps a second in whole `train` commands: this checkout beside an earlier commit."""

import io
import subprocess
import tarfile
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.common import ROOT, hardware, note, print_table, seeded_parser, trained

ARRAY_GAME = ROOT / "tests" / "data" / "array_flappy.py"
TEMPLATE = ROOT / "swiftroll" / "lab" / "template.py"
CASES: dict[str, tuple[object, ...]] = {
    "Rapid Roll, GA": ("rapidroll", "--generations=20"),
    "Rapid Roll, NEAT": ("rapidroll", "--generations=25", "--trainer=neat"),
    "Rapid Roll, Q-learning": ("rapidroll", "--generations=15", "--trainer=qlearning"),
    "Tower defense, GA": ("towerdefense", "--generations=50", "--trainer=ga"),
    "Dino, GA": ("dino", "--generations=10"),
    "Rapid Roll, 64-64 networks": ("rapidroll", "--generations=6", "--set=network.hidden=64,64"),
    "An array game, GA": (ARRAY_GAME, "--generations=12"),
}


def rate(case: tuple[object, ...], seed: int, **environment: str) -> float:
    """Training steps over the whole command's time, with starting, validating and saving."""
    with trained(str(case[0]), seed, *case[1:], **environment) as run:
        return sum(int(row["steps"]) for row in run.history) / run.seconds / 1e6


def main() -> None:
    parser = seeded_parser(__doc__, (1, 2, 3))
    parser.add_argument("--against", default="4cf3010", help="the earlier commit")
    parser.add_argument("--only", default="", help="the cases whose names hold this")
    arguments = parser.parse_args()
    print(hardware("numba"))
    archive = subprocess.check_output(["git", "archive", arguments.against], cwd=ROOT)
    rows = []
    with tempfile.TemporaryDirectory() as earlier:
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(Path(earlier), filter="data")
        pairs = {name: (case, case, {"PYTHONPATH": earlier}) for name, case in CASES.items()}
        template = TEMPLATE, "--set=max_frames=3000"
        plain = *template, "--set=compile=false", "--generations=6"
        pairs["The template, against not compiled"] = (*template, "--generations=60"), plain, {}
        for name, (ours, theirs, environment) in pairs.items():
            if arguments.only in name:
                rate((*ours, "--generations=1"), 100)  # This fills the compile cache.
                found = [(rate(theirs, s, **environment), rate(ours, s)) for s in arguments.seeds]
                before, now = (median(column) for column in zip(*found, strict=True))
                ratios = [new / old for old, new in found]
                gain = f"{median(ratios):.1f} ({min(ratios):.1f} to {max(ratios):.1f})"
                rows.append([name, f"{before:.3g}", f"{now:.3g}", gain])
                note(", ".join(rows[-1]))
    print_table(["Million steps a second", arguments.against, "Now", "Times as fast"], rows)


if __name__ == "__main__":
    main()

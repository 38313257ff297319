"""The real window's start, frame times and top speed. It needs a display of 1280x800 or more."""

import argparse
import contextlib
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from statistics import median

import numpy as np
import psutil

from benchmarks.common import hardware, print_table
from swiftroll.config.reader import parse_assignments
from swiftroll.engine.playing.workers import cores
from swiftroll.engine.runs.evaluation import Cores
from swiftroll.engine.runs.run import Run
from swiftroll.store.opening import open_run
from swiftroll.ui.activities import warm_up
from swiftroll.ui.app import App
from swiftroll.ui.display import open_window, require_display
from swiftroll.ui.workbench import Workbench

CASES = (
    ("rapidroll", "Auto"),
    ("rapidroll", "1×"),
    ("rapidroll", "16×"),
    ("rapidroll", "Max"),
    ("rapidroll", "Auto", "population=2500"),
    ("rapidroll", "Auto", "trainer=neat"),
    ("rapidroll", "Auto", "trainer=qlearning"),
    ("dino", "Auto"),
    ("dino", "Auto", "population=2500"),
    ("dino", "Auto", "trainer=dqn"),
    ("cars", "1×", "population=250"),
    ("snake", "Auto"),
    ("cliff", "Auto"),
    ("lesson-network", "Auto"),
    ("lesson-selection", "Auto"),
    ("pong", "Auto"),
    ("siege-duel", "Auto"),
    ("towerdefense", "1×"),
    ("towerdefense", "1×", "rules.enemies=120", "rules.gunner=auto"),
)
FIRST_FRAME = """
from swiftroll.cli import main
from swiftroll.engine.playing.blas import pin_environment
pin_environment()
from swiftroll.ui.app import App
from swiftroll.ui.loading import LoadingScreen
def tell_once(kind, name, word):
    draw = getattr(kind, name)
    def draw_and_tell(*arguments):
        draw(*arguments)
        setattr(kind, name, draw)
        print(word, flush=True)
    setattr(kind, name, draw_and_tell)
tell_once(LoadingScreen, "_draw", "loading")
tell_once(App, "draw", "drawn")
main()
"""


@contextlib.contextmanager
def opened(game: str, speed: str, *settings: str) -> Iterator[App]:
    bench = Workbench()
    app = App(bench, open_window())
    app.load(lambda: bench.adopt(*open_run(game, parse_assignments(list(settings)), window=True)))
    bench.set_speed(speed)
    bench.advance(0, deadline=0)
    warm_up.wait()
    yield app
    bench.close()
    bench.context.sound.close()
    app.window.destroy()


def run_for(app: App, seconds: float) -> list[float]:
    """The real loop. Returns each frame's milliseconds of work: keys, training, drawing, flip."""
    times, frame = [], app.frame

    def timed(elapsed: float) -> None:
        start = time.perf_counter()
        frame(elapsed)
        times.append(1000 * (time.perf_counter() - start))

    app.frame = timed
    end = time.perf_counter() + seconds
    app.run(lambda: time.perf_counter() > end)
    return times


def start_up(game: str, cache: str) -> tuple[float, float, float]:
    """Seconds to the loading screen and to the first frame, and the most MB in the next 8 s."""
    start, seen = time.perf_counter(), {}
    command = [sys.executable, "-c", FIRST_FRAME, "play", game]
    environment = os.environ | {"NUMBA_CACHE_DIR": cache}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        for line in process.stdout:
            seen[line.strip()] = time.perf_counter() - start
            if "drawn" in seen:
                break
        memory = []
        for _ in range(32):
            time.sleep(0.25)
            memory.append(psutil.Process(process.pid).memory_info().rss / 1e6)
        process.terminate()
    return seen.get("loading", seen["drawn"]), seen["drawn"], max(memory)


def frames(seconds: float) -> None:
    rows = []
    for case in CASES:
        with opened(*case) as app:
            times = run_for(app, seconds)
        figures = (len(times) / seconds, *np.percentile(times, [50, 99, 100]))
        rows.append([" ".join(case), *(f"{figure:.1f}" for figure in figures)])
    print_table(["Case", "Frames a second", "Median ms", "99th percentile ms", "Longest ms"], rows)


def between_waves(waves: int = 4) -> None:
    """Short waves of Siege under steady fire, so that much of the time goes on training."""
    with opened("siege", "1×", "rules.wave_ticks=300") as app:
        holding, frame, pauses = app.bench.playing, app.frame, {}

        def played(elapsed: float) -> None:
            app.bench.context.player_input.point((600, 200 + holding.playback.episode.frame))
            app.bench.context.player_input.click()
            start, banner = time.perf_counter(), holding.banner()
            for option in banner.options[:1] if banner else ():
                option.choose()
            frame(elapsed)
            if banner and banner.progress is not None:
                pauses.setdefault(holding.waves.campaign.wave, []).append(
                    (start, time.perf_counter())
                )

        app.frame = played
        app.run(lambda: holding.waves.campaign.wave > waves)
    rows = []
    for wave, spans in list(pauses.items())[:waves]:
        seconds, longest = spans[-1][1] - spans[0][0], max(end - start for start, end in spans)
        rows.append(
            [wave, f"{seconds:.1f}", f"{len(spans) / seconds:.0f}", f"{1000 * longest:.0f}"]
        )
    print_table(["Training before wave", "Seconds", "Frames a second", "Longest ms"], rows)


def first_minute() -> None:
    for game in ("rapidroll", "dino"):
        with opened(game, "Auto") as app:
            run_for(app, 60)
            print(f"{game}: generation {app.bench.base.generation} after a minute at Auto")


def top_speed(generations: int = 60) -> None:
    with opened("rapidroll", "Max") as app:
        run, start = app.bench.project.saved.run, time.perf_counter()
        app.run(lambda: len(run.history) >= generations)
        shown = time.perf_counter() - start
    start = time.perf_counter()
    headless = Run(run.config)
    headless.cores = Cores(cores())
    headless.run_to(generations)
    print(f"Max runs at {(time.perf_counter() - start) / shown:.0%} of headless speed")


def long_history(generations: int = 10_000) -> None:
    with opened("rapidroll", "Max", "max_frames=300") as app:
        run = app.bench.project.saved.run
        app.run(lambda: len(run.history) >= 20)
        app.bench.project.saved.save()
        rows, real = app.bench.project.saved.archive.record.rows, len(run.history)
        # Only the drawing is measured, so the real rows are repeated.
        more = [replace(rows[i % real], generation=i + 1) for i in range(real, generations)]
        rows += more
        run.history += more
        times = []
        for _ in range(20):
            app.page.drawn.clear()
            start = time.perf_counter()
            app.draw()
            times.append(1000 * (time.perf_counter() - start))
    print(f"Redrawing every panel at {generations:,} generations takes {median(times):.1f} ms")


def starts() -> None:
    rows = []
    for game in ("rapidroll", "dino", "towerdefense"):
        with tempfile.TemporaryDirectory() as cache:
            for launch in ("first", "later"):
                loading, drawn, memory = start_up(game, cache)
                rows.append([game, launch, f"{loading:.2f}", f"{drawn:.2f}", f"{memory:.0f}"])
    print_table(["Game", "Launch", "Loading screen s", "First frame s", "Most MB"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=20, help="for each case of `frames`")
    parts = {
        "start": starts,
        "frames": lambda: frames(arguments.seconds),
        "siege": between_waves,
        "minute": first_minute,
        "max": top_speed,
        "history": long_history,
    }
    parser.add_argument("--parts", nargs="+", default=parts, choices=parts)
    arguments = parser.parse_args()
    os.environ.setdefault("SDL_AUDIODRIVER", "dummy")
    print(hardware("pygame-ce"))
    require_display()
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        for name in arguments.parts:
            parts[name]()


if __name__ == "__main__":
    main()

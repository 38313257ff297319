"""`compare`, and what it returns."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from swiftroll.api import arguments
from swiftroll.api.arguments import MAX_WORKERS, Name, Own
from swiftroll.api.champion import Champion
from swiftroll.api.progress import Bar, progress_bar
from swiftroll.api.stopping import deferring_interrupt
from swiftroll.engine.playing.workers import cores
from swiftroll.engine.runs.champion import MAX_EVAL_COURSES
from swiftroll.engine.runs.history import Generation
from swiftroll.errors import UserError, did_you_mean, match
from swiftroll.plots.picture import Png
from swiftroll.store import champions
from swiftroll.store.files import explaining_refusals

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from swiftroll.lab.compare.charts import Curves
    from swiftroll.lab.compare.folder import Folder
    from swiftroll.lab.compare.job import Result
    from swiftroll.lab.compare.plan import Plan
    from swiftroll.lab.compare.summary import Summary

MAX_SEEDS = 1000


@dataclass(frozen=True)
class ComparedRun:
    """One arm from one seed. A run from before these were kept has only its seed and score."""

    seed: int
    score: float
    """Its champion's mean on the test courses."""
    champion: Champion | None
    history: list[Generation] = field(repr=False)
    folder: Path | None


@dataclass(frozen=True)
class ComparedArm:
    game: str
    label: str
    mean: float
    interval: tuple[float, float] | None
    """95 %, for the mean over seeds. One seed has none."""
    runs: list[ComparedRun] = field(repr=False)


@dataclass(frozen=True)
class Comparison:
    folder: Path
    standings: list[ComparedArm]
    """Game by game, the best first."""
    _summaries: list[Summary]

    @property
    def verdicts(self) -> list[str]:
        """Which arms beat which, in words."""
        return [line for one in self._summaries for line in (*one.verdicts(), *one.cautions())]

    def plot(self, ax: Axes | None = None, game: str | None = None) -> Axes:
        """Draw one game's learning curves: by default, the first game's."""
        return self._curves(game).plot(ax)

    def _repr_png_(self) -> Png | None:
        # One picture would hide the other games, and the text shows them all.
        return self._curves(None).png() if len(self._summaries) == 1 else None

    def _curves(self, game: str | None) -> Curves:
        from swiftroll.lab.compare.charts import Curves, styles

        games = {summary.group.game: summary for summary in self._summaries}
        found = next(iter(games)) if game is None else match(str(game), games)
        if found is None:
            raise UserError(f"{game} is not compared. {did_you_mean(str(game), games)}")
        return Curves(games[found], styles(self._summaries))

    def __repr__(self) -> str:
        tables = [summary.text() for summary in self._summaries]
        return "\n\n".join([*tables, f"The report: {self.folder / 'report.html'}"])


def compare(
    *whats: Own | Iterable[Own],
    trainers: Own | Iterable[Own] | None = None,
    vary: Mapping[str, Any] | None = None,
    settings: Mapping[str, Any] | None = None,
    seeds: int = 5,
    steps: int | str | Mapping[Own, int | str] | None = None,
    courses: int = 100,
    out: Name | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    load: Own | Iterable[Own] = (),
    progress: bool = True,
) -> Comparison:
    """Do what `swiftroll compare` does, with the games, trainers and settings that `train` takes.

    `vary` gives each setting a list of values. `steps` is each run's budget, or one for each game.
    """
    from swiftroll.lab.compare.folder import Folder
    from swiftroll.lab.compare.plan import make_plan

    arguments.require_whole_number("seeds", seeds, 1, MAX_SEEDS)
    arguments.require_whole_number("courses", courses, 1, MAX_EVAL_COURSES)
    arguments.require_whole_number("workers", workers, 1, MAX_WORKERS)
    with explaining_refusals():
        arguments.load_own(load)
        games = _by_name([one for what in whats for one in arguments.several(what)], "games")
        chosen = _by_name(arguments.several(() if trainers is None else trainers), "trainers")
        if not games:
            raise UserError("Give compare at least one game.")
        plan = make_plan(
            list(games),
            trainers=[name for text in chosen for name in text.split(",")] or None,
            vary=arguments.settings_of(vary, "vary"),
            overrides=arguments.settings_of(settings),
            seeds=int(seeds),
            steps=_budgets(steps),
            courses=int(courses),
        )
        folder = Folder(plan, Path(out) if out else None)
    given = {"trainers": list(chosen), "vary": vary, "settings": settings, "steps": _budgets(steps)}
    words = [repr(name.rstrip(":")) for name in games] + [f"{seeds=}", f"{courses=}"]
    words += [f"{key}={value!r}" for key, value in given.items() if value]
    with folder, deferring_interrupt() as interrupted, progress_bar(progress) as bar:
        call = f"swiftroll.compare({', '.join(words)})"
        summaries = finish(plan, folder, call, workers, cluster, bar, interrupted)
    if summaries is None:
        raise KeyboardInterrupt("Finished runs are kept: repeat the call to carry on.")
    return Comparison(folder.path, _standings(summaries, folder.path), summaries)


def finish(
    plan: Plan,
    folder: Folder,
    command: str,
    workers: int | None,
    cluster: str | None,
    bar: Bar,
    interrupted: Callable[[], bool],
    log: Callable[[str], None] | None = None,
) -> list[Summary] | None:
    """Do the runs that the folder lacks, and write the report. None if it was interrupted."""
    from swiftroll.lab.compare import report
    from swiftroll.lab.compare.runner import carry_out
    from swiftroll.lab.compare.summary import summarise

    def show(done: int, total: int, news: str) -> None:
        bar.update(done / total, f"{done}/{total} runs. {news}")
        if log:
            log(bar.text)

    count = workers or min(cores(), MAX_WORKERS)
    if not carry_out(plan, folder, workers=count, cluster=cluster, stop=interrupted, show=show):
        return None
    summaries = summarise(plan, folder)
    report.write(plan, summaries, folder.path, command)
    return summaries


def _by_name(things: list[Own], word: str) -> dict[str, Own]:
    name_of = arguments.game_name if word == "games" else arguments.trainer_name
    found: dict[str, Own] = {}
    for thing in things:
        name = name_of(thing)
        if callable(thing) and found.get(name, thing) is not thing:
            raise UserError(
                f"Two of the {word} are called {name.rstrip(':')}. Give each a name of its own."
            )
        found[name] = thing
    return found


def _budgets(steps: int | str | Mapping[Own, int | str] | None) -> list[str]:
    """As `--steps`."""
    if isinstance(steps, Mapping):
        return [f"{arguments.game_name(game).rstrip(':')}={count}" for game, count in steps.items()]
    return [] if steps is None else [str(steps)]


def _standings(summaries: list[Summary], root: Path) -> list[ComparedArm]:
    return [
        ComparedArm(
            summary.group.game,
            one.arm.label,
            one.mean,
            one.interval,
            [
                _run(seed, run, root)
                for seed, run in enumerate(one.runs, one.arm.config.general.seed)
            ],
        )
        for summary in summaries
        for one in summary.standings
    ]


def _run(seed: int, result: Result, root: Path) -> ComparedRun:
    folder = root / result.folder if result.folder else None
    saved = folder and (folder / champions.NAME).is_file()
    champion = Champion.of(champions.load(folder)) if folder and saved else None
    return ComparedRun(seed, result.score, champion, result.history, folder)

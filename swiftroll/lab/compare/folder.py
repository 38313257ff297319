"""A comparison's folder: what is compared, and each finished job's result, champion and history."""

import json
from dataclasses import asdict, replace
from pathlib import Path
from typing import Self

from pydantic import TypeAdapter

from swiftroll.config.home import expand_home
from swiftroll.errors import UserError
from swiftroll.store import champions, files, folders
from swiftroll.store.archive import RUNS
from swiftroll.store.saved_run import COLUMNS, HISTORY

from .job import POINTS, Job, Result
from .plan import Plan, digest

NAME = "comparison.json"
JOBS = "jobs"
_RESULT = TypeAdapter(Result)


class Folder:
    """Locked while it is open."""

    def __init__(self, plan: Plan, out: Path | None) -> None:
        # Named after its content, so that the same command finds it again and carries on.
        self.path = expand_home(out) if out else RUNS / f"compare-{digest(plan.identity)[:8]}"
        self._refuse_other(plan)
        with files.writing(self.path):
            self.path.mkdir(parents=True, exist_ok=True)
        self._lock = folders.lock(self.path)
        try:
            self._refuse_other(plan)
            content = json.dumps(files.stamp("comparison") | {"plan": plan.identity}, indent=1)
            files.write(self.path / NAME, content.encode())
            with files.writing(self.path / JOBS):
                (self.path / JOBS).mkdir(exist_ok=True)
        except BaseException:
            self._lock.release()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._lock.release()

    def result(self, job: Job) -> Result | None:
        """What is missing or damaged is simply done again."""
        try:
            result = _RESULT.validate_json(files.read(self.path / JOBS / f"{job.name}.json"))
        except (UserError, *files.DAMAGE):
            return None
        whole = len(result.curve) == POINTS and result.curve[-1] == result.score
        return result if whole and result.folder in ("", job.folder) else None

    def keep(self, job: Job, result: Result) -> None:
        """The result comes last, since it marks the job as done."""
        folder = self.path / job.folder
        with files.writing(folder):
            folder.mkdir(parents=True, exist_ok=True)
        if result.champion:
            files.write(folder / champions.NAME, result.champion)
        rows = [COLUMNS, *([getattr(row, name) for name in COLUMNS] for row in result.history)]
        files.write(
            folder / HISTORY, "".join(f"{','.join(map(str, row))}\n" for row in rows).encode()
        )
        content = files.to_json(asdict(replace(result, champion=None)))
        files.write(self.path / JOBS / f"{job.name}.json", content.encode())

    def _refuse_other(self, plan: Plan) -> None:
        path, advice = self.path / NAME, "Choose a new or empty folder for --out."
        if not path.is_file():
            if not folders.is_empty(self.path, f".{NAME}.part"):
                raise UserError(f"{self.path} already holds other files. {advice}")
            return
        try:
            stored = json.loads(files.read(path))
            files.check_stamp(stored, "comparison", path)
            changed = [
                part for part, value in plan.identity.items() if stored["plan"][part] != value
            ]
        except files.DAMAGE as error:
            raise UserError(f"{path} is damaged: {files.cause(error)}. {advice}") from None
        # With no results there is nothing to mix up, as after a budget that was too small.
        if changed and any((self.path / JOBS).glob("[!.]*.json")):
            words = {
                "arms": "arms, settings or budgets",
                "courses": "courses",
                "code": "code of yours",
            }
            raise UserError(
                f"{self.path} holds a different comparison, with other {words[changed[0]]}. "
                f"{advice} To carry that one on, repeat its command."
            )

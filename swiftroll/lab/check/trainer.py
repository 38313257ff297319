"""The promises that a trainer must keep, checked in a few short generations of a small game."""

import json
import pickle
from dataclasses import replace
from typing import Any

import numpy as np

from swiftroll import registry
from swiftroll.engine.playing.episode import Episode
from swiftroll.engine.policy import Policy, Storable, data_of, frozen
from swiftroll.engine.runs.config import Config
from swiftroll.engine.runs.run import Run
from swiftroll.lab.template import Flappy
from swiftroll.store.files import to_json

from .findings import Finding, Findings
from .source import UNSEEDED

SETTINGS = {"game": "flappy", "max_frames": 200, "courses": 2, "unseen_courses": 4}
STOP, END = 3, 6


def check_trainer(name: str) -> list[str]:
    kind, findings = registry.trainer(name), Findings()
    with findings.noting(kind, "propose", "training"):
        checks = TrainerChecks(Config.build(Flappy, {name: kind}, SETTINGS | {"trainer": name}))
        if findings.passes(kind, "propose", "training again", checks.repeats):
            findings.passes(kind, "restore", "restoring its state", checks.restores)
        findings.passes(kind, "propose", "saving and splitting its policy", checks.policy)
    return findings.found


class TrainerChecks:
    def __init__(self, config: Config) -> None:
        self.config, self.kind = config, config.trainer_type
        self._check_first_generation()
        self.run = Run(config)
        self.run.run_to(STOP)
        assert self.run.snapshot
        self.midway = self.run.snapshot
        try:
            self.saved = _as_saved(self.midway.trainer)
        except (TypeError, ValueError) as error:
            raise Finding(self.kind, "state", f"state must be plain data. {error}") from None
        self.run.run_to(END)

    def _check_first_generation(self) -> None:
        trainer, size = Run(self.config).trainer, self.config.general.population
        policy: object = trainer.propose()
        if not isinstance(policy, Policy) or len(policy) != size:
            got = f"{len(policy)}" if isinstance(policy, Policy) else type(policy).__name__
            message = f"propose must return a Policy of task.population players, {size}, not {got}."
            raise Finding(self.kind, "propose", message)
        for part, shape in (("colours", (size, 3)), ("veterans", (size,))):
            if hasattr(trainer, part) and (found := np.shape(getattr(trainer, part)())) != shape:
                raise Finding(self.kind, part, f"{part} must have shape {shape}, not {found}.")

    def _ends_alike(self, run: Run) -> bool:
        run.run_to(END)
        return _outcome(run) == _outcome(self.run)

    def repeats(self) -> None:
        if not self._ends_alike(Run(self.config)):
            message = "the same seed trains differently. Draw all randomness from self.rng."
            raise Finding(self.kind, "propose", message, UNSEEDED)

    def restores(self) -> None:
        if _text(self.midway.trainer) != _text(self.saved):
            message = "later generations change what state returned. Return copies of its arrays."
            raise Finding(self.kind, "state", message)
        start = replace(self.midway, trainer=self.saved)
        if not self._ends_alike(Run(self.config, start=start, record=self.run.history[:STOP])):
            raise Finding(
                self.kind,
                "restore",
                f"{STOP} generations, a restore and {END - STOP} more differ from {END} in one go. "
                "state and restore must carry all that later generations depend on.",
            )

    def policy(self) -> None:
        setup, seeds = self.config.setup, range(5)
        policy = frozen(self.run.trainer.propose())
        together = Episode(setup, policy, seeds).finish()
        row = int(together.sum(axis=1).argmax())
        alone = policy.select(np.array([row]))
        data = json.loads(to_json(data_of(alone)))
        assert isinstance(alone, Storable)
        shape = len(setup.sample.inputs), setup.sample.actions
        for part, doing, twin in (
            ("select", "alone", alone),
            ("from_data", "once saved and read back", alone.from_data(data, *shape)),
            ("select", "in a worker", pickle.loads(pickle.dumps(alone))),
        ):
            if not np.array_equal(Episode(setup, twin, seeds).finish()[0], together[row]):
                raise Finding(type(policy), part, f"a player scores differently {doing}.")


def _as_saved(value: Any) -> Any:
    """What a checkpoint gives back: arrays in dicts stay arrays, and all else is JSON."""
    if isinstance(value, np.ndarray):
        if value.dtype.hasobject:
            raise TypeError("An array of objects cannot be saved.")
        return value.copy()
    if type(value) is dict:
        return {str(key): _as_saved(item) for key, item in value.items()}
    return json.loads(to_json(value))


def _outcome(run: Run) -> str:
    return _text([[row.results for row in run.history], run.trainer.state()])


def _text(data: object) -> str:
    """To compare by: in text, NaN equals itself."""
    return json.dumps(data, default=lambda array: array.tolist())

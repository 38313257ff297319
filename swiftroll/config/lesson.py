"""The `lesson:` section of a config: what the window says, and what it compares the run with."""

from collections.abc import Mapping, Sequence
from typing import Literal

from swiftroll.config.reader import Entry
from swiftroll.engine.mappings import FrozenMapping
from swiftroll.engine.settings import Settings, setting
from swiftroll.errors import SettingError, UserError, did_you_mean, match, squash

SECTION = "lesson"
LONGEST = {"title": 32, "question": 110, "control_name": 24, "steps": 260}
"""Characters. More would not fit the smallest window."""
MAX_STEPS = 12


class Lesson(Settings):
    title: str = setting("", "Its name in the list of lessons.")
    order: int = setting(1000, "Its place in that list.", 0, 1_000_000)
    question: str = setting("", "What it sets out to answer.")
    steps: tuple[str, ...] = setting((), "What to do and to look for, one at a time.")
    slider: str = setting("", "The setting to bring out in Tune.")
    control: FrozenMapping = setting(FrozenMapping(), "How the control run differs.")
    control_name: str = setting("control", "What the chart calls the control.")
    curve: Literal["best", "median", "unseen"] = setting("unseen", "Which of its curves is shown.")
    generations: int = setting(10, "How long the control runs.", 1, 1000)


def is_lesson(entry: Entry) -> bool:
    return squash(entry.key).partition(".")[0] == SECTION


def read_lesson(entries: Sequence[Entry]) -> Lesson | None:
    given: dict[str, Entry] = {}
    for entry in filter(is_lesson, entries):
        typed = entry.key.partition(".")[2]
        if not (name := match(typed, Lesson.specs())):
            hint = did_you_mean(typed, Lesson.specs())
            raise UserError(f"{entry.where}: {entry.key[:60]} is no part of a lesson. {hint}")
        given[name] = entry
    if not given:
        return None
    values = {name: entry.value for name, entry in given.items()}
    try:
        if "steps" in values:
            values["steps"] = _as_list(values["steps"])
        lesson = Lesson.read(values, f"{SECTION}.")
        _check(lesson)
    except SettingError as error:
        entry = given.get(error.key.partition(".")[2], next(iter(given.values())))
        raise UserError(f"{entry.where}: {error}") from None
    return lesson


def _as_list(steps: object) -> list[object]:
    """YAML takes `- Look: it falls` for a mapping, and a person means a sentence."""
    return [
        ", ".join(f"{key}: {rest}" for key, rest in step.items())
        if isinstance(step, Mapping)
        else step
        for step in (steps if isinstance(steps, list | tuple) else [steps])
    ]


def _check(lesson: Lesson) -> None:
    for name, limit in LONGEST.items():
        texts = lesson.steps if name == "steps" else [getattr(lesson, name)]
        key = f"{SECTION}.{name}"
        if not (texts and all(texts)):
            raise SettingError(key, f"A lesson needs its {name}.")
        if (longest := max(map(len, texts))) > limit:
            raise SettingError(key, f"{key} has {longest:,} characters. The limit is {limit}.")
    if len(lesson.steps) > MAX_STEPS:
        raise SettingError(f"{SECTION}.steps", f"A lesson has at most {MAX_STEPS} steps.")

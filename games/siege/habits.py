"""What squads do, counted, and a change in it put into words."""

from collections.abc import Sequence

from .settings import RANGES, SPEEDS
from .squads import Raiders

LEAST_CHANGE = 0.15
"""Of a habit's whole range."""
MOST_NEWS = 3
WORDS = {
    "range": ("come in closer", "keep their distance"),
    "speed": ("slow down to aim", "keep moving"),
    "turning": ("hold their course when you fire", "turn when you fire"),
    "scattering": ("stay in file when you fire", "scatter when you fire"),
    "weaving": ("weave less", "weave to and fro"),
}
"""For less of each habit, and for more."""


class Habits:
    """Counted over the squads' decisions. A learning gunner senses some of it."""

    def __init__(self) -> None:
        self.decisions = self.threats = self.turns = self.scatters = self.calm_turns = 0
        self.speed = self.range = 0.0

    def note(self, squad: Raiders, turns: bool, threatened: bool) -> None:
        turns = turns and abs(squad.drift) > 0.1  # One that stands has nowhere to turn.
        self.decisions += 1
        self.speed += abs(squad.drift)
        self.range += squad.range
        self.threats += threatened
        self.turns += turns and threatened
        self.scatters += squad.scatters and threatened
        self.calm_turns += turns and not threatened


def levels(plays: Sequence[Habits]) -> dict[str, float]:
    """Each habit, from 0 to 1."""

    def total(name: str) -> float:
        return float(sum(getattr(habits, name) for habits in plays))

    decisions, threats = max(total("decisions"), 1), total("threats")
    return {
        "range": (total("range") / decisions - RANGES[0]) / (RANGES[-1] - RANGES[0]),
        "speed": total("speed") / decisions / SPEEDS[-1],
        "turning": total("turns") / max(threats, 1),
        "scattering": total("scatters") / max(threats, 1),
        "weaving": total("calm_turns") / max(decisions - threats, 1),
    }


def changes(before: Sequence[Habits], after: Sequence[Habits]) -> str:
    old, new = levels(before), levels(after)
    # A squad that turns all the time is not answering the gun.
    for habits in (old, new):
        habits["turning"] = max(habits["turning"] - habits["weaving"], 0)
    gains = {name: new[name] - old[name] for name in WORDS}
    largest = sorted(gains, key=lambda name: -abs(gains[name]))[:MOST_NEWS]
    said = [WORDS[name][gains[name] > 0] for name in largest if abs(gains[name]) >= LEAST_CHANGE]
    if not said:
        return "They keep to what they were doing."
    *first, last = said
    return f"They now {', '.join(first)}{', and ' * bool(first)}{last}."

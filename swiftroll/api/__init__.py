"""Train, load, evaluate and compare from a script or a notebook. The commands share this code."""

from swiftroll.api.champion import Champion
from swiftroll.api.comparison import Comparison, compare
from swiftroll.api.evaluation import evaluate, load
from swiftroll.api.loop import carry_on
from swiftroll.api.training import Result, train

__all__ = ["Champion", "Comparison", "Result", "carry_on", "compare", "evaluate", "load", "train"]

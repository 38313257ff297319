"""How many game frames each drawn frame is worth."""

import math

SPEEDS = {"1×": 1.0, "4×": 4.0, "16×": 16.0, "Max": math.inf, "Auto": 0.0}
AUTO_SLOW_SECONDS = 2.0
AUTO_DOUBLING_SECONDS = 0.8


class SpeedControl:
    def __init__(self) -> None:
        self.speed = "Auto"
        self.paused = False

    def factor(self, age: float) -> float:
        """The speed, `age` seconds into a generation."""
        doublings = min(max(age - AUTO_SLOW_SECONDS, 0) / AUTO_DOUBLING_SECONDS, 20)
        return SPEEDS[self.speed] or math.pow(2, doublings)

"""The built-in games. In a checkout they live in the top-level `games` folder."""

from swiftroll.paths import ROOT

__path__ = [str(ROOT / "games")]

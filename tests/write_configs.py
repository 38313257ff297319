"""Rewrites configs/GAME.yaml from the settings models: python tests/write_configs.py"""

from swiftroll import registry
from swiftroll.config.resolve import entries_of
from swiftroll.config.writer import render_for_editing
from swiftroll.paths import CONFIGS

if __name__ == "__main__":
    for game in registry.playable_games():
        text = render_for_editing(entries_of({"game": game}, ""))
        (CONFIGS / f"{game}.yaml").write_bytes(text.encode())

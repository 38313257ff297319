"""Rewrites the files that come from the settings models: python tests/generated.py"""

from swiftroll import registry
from swiftroll.config.resolve import entries_of, resolve
from swiftroll.config.writer import format_value, render_for_editing
from swiftroll.paths import CONFIGS, ROOT

INTRODUCTION = """\
# Settings

Every key of a [config](configs.md), with each game's default. A key marked † cannot change during
a run. This page comes from the settings models, by `python tests/generated.py`.
"""


def table(heading, prefix, configs):
    titles = [config.setup.title for config in configs] if len(configs) > 1 else ["Default"]
    rows = [["Key", *titles, "Allowed", "Meaning"], ["---"] * (len(titles) + 3)]
    for key, spec in configs[0].specs.items():
        if key.rpartition(".")[0] == prefix:
            defaults = (f"`{format_value(config.values[key])}`" for config in configs)
            rows.append([f"`{key}`{' †' * spec.restart}", *defaults, spec.allowed, spec.help])
    return f"\n## {heading}\n\n" + "".join(f"| {' | '.join(row)} |\n" for row in rows)


def files():
    games = {game: entries_of({"game": game}, "") for game in registry.playable_games()}
    configs = [resolve(entries) for entries in games.values()]
    page = INTRODUCTION + table("General", "", configs) + table("Network", "network", configs)
    for name, trainer in configs[0].trainer_types.items():
        page += table(f"Trainer: {trainer.title}", name, configs) if trainer.Options.specs() else ""
    page += "".join(table(f"Rules: {one.setup.title}", "rules", [one]) for one in configs)
    texts = {CONFIGS / f"{game}.yaml": render_for_editing(given) for game, given in games.items()}
    return texts | {ROOT / "docs" / "settings.md": page}


if __name__ == "__main__":
    for path, text in files().items():
        path.write_bytes(text.encode())

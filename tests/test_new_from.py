"""`swiftroll new NAME --from GAME`: copies of the built-in games, and edits to them."""

import ast
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pytest

import swiftroll
from swiftroll import UserError, View, registry
from swiftroll.config.source import find
from swiftroll.engine.plain.game import World
from swiftroll.engine.scene import ORANGE
from swiftroll.games.dino.rules import DUCK, JUMP
from swiftroll.lab.check.file import check
from swiftroll.lab.new_game import create
from swiftroll.ui.canvas import render

PLAIN = [name for name in registry.GAMES.built_in() if issubclass(registry.game(name), World)]


@pytest.fixture(autouse=True)
def own_shelves(monkeypatch):
    monkeypatch.setattr(registry, "_files", {})
    for shelf in (registry.GAMES, registry.TRAINERS):
        monkeypatch.setattr(shelf, "added", {})


def edited_dino(*edits):
    source = create("mine", "dino")[0].read_text(encoding="utf-8")
    for old, new in edits:
        assert source.count(old) == 1
        source = source.replace(old, new)
    Path("edited.py").write_text(source, encoding="utf-8")
    setup = find("edited.py").load().setup
    assert setup.is_compiled, setup.how_it_runs
    return setup


def run_for(setup, frames, course=0):
    game = setup.start(1, [course])
    for _ in range(frames):
        game.advance(np.zeros((1, 1), int))
    return game


@pytest.mark.parametrize("original", PLAIN)
def test_a_copy_passes_the_checks_compiles_and_learns_as_its_original_does(original):
    code, config = create("my-copy", original)
    kind = registry.game("my-copy")
    assert (kind.__name__, kind.Rules.__name__, kind.title) == ("MyCopy", "MyCopyRules", "My Copy")
    assert registry.scene("my-copy") is registry.scene(original)
    assert find(str(config)).load().game_type is kind

    # Each copy takes seconds to compile, so only one of each kind is.
    compiled = original in ("dino", "towerdefense", "pong")
    if compiled:
        (report,) = check(str(code), partial(render, longest_side=200))
        assert (report.findings, report.how_it_runs) == ([], "The game is compiled.")

    settings = {"population": 12, "max_frames": 1500, "courses": 2, "unseen_courses": 2}
    settings |= {} if compiled else {"compile": False, "max_frames": 200}
    runs = [
        swiftroll.train(game, trainer="ga", generations=2, settings=settings)
        for game in (original, str(code))
    ]
    assert len({(run.folder / "history.csv").read_text() for run in runs}) == 1
    assert np.array_equal(*(run.champion.evaluate(4) for run in runs))


@pytest.mark.parametrize("original", PLAIN)
def test_a_copy_defines_each_name_once_and_takes_only_the_scene_from_its_original(original):
    body = ast.parse(create("mine", original)[0].read_text(encoding="utf-8")).body
    imports = [node for node in body if isinstance(node, ast.ImportFrom)]
    assert not any(node.level for node in imports)
    borrowed = [one.name for node in imports if original in node.module for one in node.names]
    assert all(name == registry.scene(original).__name__ for name in borrowed)
    targets = [target for node in body if isinstance(node, ast.Assign) for target in node.targets]
    names = [part.id for one in targets for part in ast.walk(one) if isinstance(part, ast.Name)]
    names += [node.name for node in body if isinstance(node, ast.ClassDef | ast.FunctionDef)]
    assert len(names) == len(set(names))


@pytest.mark.parametrize("name", ["obstacle", "plain-game", "none"])
def test_the_class_never_takes_a_name_that_the_code_needs(name):
    create(name, "Dino")
    assert registry.game(name).__name__ == "My" + name.title().replace("-", "")


def test_an_input_the_reward_and_an_obstacle_each_change_in_a_line():
    """All in one copy, since compiling takes seconds."""
    wall = 'Species("wall", 20, 140, [0], [(0, 0, 20, 140)], groups_from_speed=0),'
    setup = edited_dino(
        ("scaled(height, HEIGHT_SPAN),", "self.y / 100,"),
        ("return 1  #", "return 0.5 if self.ducking else 2  #"),
        ("SPECIES = [", f"SPECIES = [\n    {wall}"),
    )
    game, observations = run_for(setup, 220, course=3), np.empty((5, 1, 1), np.float32)
    game.observe(observations)
    assert observations[4].item() == pytest.approx(0.93)

    assert game.advance(np.full((1, 1), DUCK)).reward.item() == 0.5
    assert game.score().item() == 2 * 220 + 0.5

    # It has no sprite, so it is drawn from its boxes.
    first = game.world(0, 0).obstacles[0]
    assert first.species.name == "wall"
    picture = render(registry.scene("edited")(game), game, View.plain(game), 600)
    drawn = np.flatnonzero((picture[100] == ORANGE).all(axis=1))
    assert drawn.tolist() == list(range(first.x, first.x + first.width))
    assert any(game.advance(np.full((1, 1), JUMP)).died.item() for _ in range(60))
    assert game.world(0, 0).obstacles[0].species.name == "wall"


def test_a_course_goes_on_when_only_one_species_suits_the_speed():
    setup = edited_dino(("groups_from_speed=7.0", "from_speed=99"))
    champion = replace(swiftroll.load("dino"), setup=replace(setup, max_frames=600))
    assert champion.evaluate(3).tolist() == [600] * 3


def test_the_command_copies_and_refuses_mistakes(cli):
    assert "Wrote mine.py and mine.yaml" in cli("new", "mine", "--from", "dino").stdout
    assert "class Mine(PlainGame)" in Path("mine.py").read_text(encoding="utf-8")
    for original, message in {
        "dinno": "Did you mean dino",
        "gym": "no rules of its own",
        "gym:CartPole-v1": "no rules of its own",
        "": "no built-in game",
    }.items():
        with pytest.raises(UserError, match=message):
            create("folder/other", original)
    assert not Path("folder").exists()

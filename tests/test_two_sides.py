"""Two-sided games: pools of opponents, the grid, a second population, and exact resumes."""

import json
from dataclasses import replace
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import default_config, small, small_config, trained

import swiftroll
from swiftroll.config.resolve import entries_of
from swiftroll.engine.playing.episode import Episode
from swiftroll.engine.runs.champion import in_teams
from swiftroll.engine.runs.league import POOL, League, Member
from swiftroll.engine.runs.run import Run
from swiftroll.engine.runs.validation import name_of
from swiftroll.errors import UserError
from swiftroll.games.pong.rules import DOWN, STAY, UP, Pong, PongRules
from swiftroll.store.opening import open_run


@given(st.integers(0, 1000), st.lists(st.tuples(*[st.sampled_from([UP, STAY, DOWN])] * 2)))
def test_pong_looks_the_same_from_either_side(course, moves):
    game, mirror = Pong(PongRules(), course), Pong(PongRules(), course)
    mirror.x, mirror.vx = 600 - game.x, -game.vx
    for left, right in moves[:40]:
        game.step([left, right])
        mirror.step([right, left])
        assert game.observe(0) == pytest.approx(mirror.observe(1))


def test_a_champion_is_never_chosen_against_itself():
    run = Run(small_config("pong"))
    for generation in range(1, 9):
        run.run_to(generation)
        judges = run.begin() and run.config.judges
        assert name_of(run.champion.policy) not in set(map(name_of, judges))
        assert name_of(run.champion.policy) in set(map(name_of, run.config.opponents))
    assert len(judges) > 3


def test_the_grid_holds_real_games_and_is_zero_sum_in_pong():
    run = trained(small_config("pong", max_frames=900), 6)
    league = run.rivalry.league
    assert all(league.grid[b, a] == -score for (a, b), score in league.grid.items())
    *met, newest = league.own
    setup = replace(run.config.setup, opponents=(met[-1].policy,))
    first = run.config.unseen_courses[0] // len(met) * len(met)
    seeds = [first + len(met) * (game + 1) - 1 for game in range(4)]
    real = Episode(setup, newest.policy, seeds).finish().mean()
    assert league.grid[newest.generation, met[-1].generation] == real


@given(st.lists(st.integers(1, 9), min_size=1, max_size=40))
def test_a_full_pool_keeps_its_first_and_its_newest(gaps):
    league = League((Member(0, None),), None)
    for generation in (ages := np.cumsum(gaps).tolist()):
        league = league.admitting(Member(generation, None), as_rival=False)
    kept = [one.generation for one in league.own]
    assert (len(kept), kept[0], kept[-3:]) == (min(len(ages) + 1, POOL), 0, [0, *ages][-3:])


def test_self_play_learns_where_blind_selection_does_not():
    def against_the_shipped_one(**settings):
        size = {"population": 50, "courses": 4, "unseen_courses": 12, "max_frames": 600}
        run = trained(default_config("pong", **size, **settings), 12)
        setup = replace(run.config.setup, opponents=(swiftroll.load("pong").policy,))
        return np.median(Episode(setup, run.trainer.propose(), range(8)).finish().mean(axis=1))

    blind = {"ga__selection": "tournament", "ga__tournament_size": 1, "ga__keep_best": 0}
    assert against_the_shipped_one() > against_the_shipped_one(**blind) + 1


def duel(out, **settings):
    return open_run("siege-duel", entries_of(small(rival_population=12, **settings), "test"), out)[
        0
    ]


@pytest.mark.parametrize(
    "settings", [{"rival_trainer": "neat"}, {"side": "Gunner", "rival_trainer": "qlearning"}]
)
def test_a_duel_trains_both_sides_and_resumes_exactly(settings):
    with duel(Path("whole"), **settings) as whole:
        whole.run.run_to(4)
    with duel(Path("parts"), **settings) as first:
        first.run.run_to(2)
        first.run.play(50)
    with open_run("parts")[0] as second:
        second.run.run_to(4)
    assert second.run.rivalry.league.grid == whole.run.rivalry.league.grid
    for name in ("champion.json", "rival.json", "record.jsonl"):
        assert Path("whole", name).read_bytes() == Path("parts", name).read_bytes()
    champion, rival = swiftroll.load("whole"), swiftroll.load("whole/rival.json")
    assert (rival.trainer, rival.setup.side) == (settings["rival_trainer"], 1 - champion.setup.side)
    assert champion.evaluate(3).tolist() == whole.run.champion.evaluate(3).tolist()


def test_a_duel_gives_the_same_bits_watched_unwatched_and_as_python():
    champion = trained(small_config("siege", rules__duel=True, max_frames=700), 2).champion
    watched, fast = champion.episode([1, 2, 3]), champion.episode([1, 2, 3])
    while watched.living:
        watched.step()
    setup = replace(champion.setup, compile=False)
    python = Episode(setup, in_teams(setup, champion.policy), [1, 2, 3])
    assert watched.scores.any()
    for other in (fast, python):
        assert (other.finish().tolist(), other.steps) == (watched.scores.tolist(), watched.steps)
    assert watched.game.opponents_score() == pytest.approx(-watched.scores.mean(axis=0))


@pytest.mark.parametrize(
    ("game", "settings", "said"),
    [
        ("dino", {"side": "left"}, "has no sides"),
        ("siege", {"rules.duel": True, "side": "tower"}, "squads, gunner"),
        ("siege", {"rules.duel": True, "rival_trainer": "nate"}, "neat"),
        ("siege", {"rules.duel": True, "rival_population": 2}, "other side"),
    ],
)
def test_mistakes_are_named(game, settings, said):
    with pytest.raises(UserError, match=said):
        default_config(game, **settings)


def test_what_cannot_be_compared_or_opened_is_refused():
    with pytest.raises(UserError, match="two-sided"):
        swiftroll.compare("pong", seeds=1)
    swiftroll.load("pong").save("pong.json")
    Path("pong.json").write_text(
        json.dumps(json.loads(Path("pong.json").read_text()) | {"side": 1})
    )
    with pytest.raises(UserError, match="sides"):
        swiftroll.load("pong.json")


def test_the_window_shows_the_rating_and_the_grid_and_a_person_plays_the_champion(window):
    ui = window("pong")
    ui.train(4)
    assert {"Rating", "Grid"} <= set(ui.text)
    ui.key("c")
    assert ui.playback.episode.setup.opponents == (ui.run.champion.policy,)
    ui.key("down", hold=True)
    ui.until(lambda: ui.playback.episode.frame > 20)
    assert ui.playback.episode.game.world(0, 0).paddles[0] > 300


def test_a_person_can_take_the_gun_in_a_duel(window):
    ui = window("siege", rules__duel=True, rules__gunner="leading")
    ui.key("m")
    ui.until(lambda: ui.playback.episode.frame > 5)
    assert ui.playback.episode.game.world(0, 0).gun.gunner == "manual"


def test_in_gymnasium_the_other_paddle_plays():
    env, scores = gymnasium.make("swiftroll.gym:swiftroll/Pong-v0"), []
    for seed in range(6):
        _, info = env.reset(seed=seed)
        while "score" not in info:
            *_, info = env.step(1)
        scores.append(info["score"])
    assert np.mean(scores) < -1.5

"""Config files and `--set` as people really write them."""

import contextlib
import math
from pathlib import Path

import generated
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError
from support import GAMES

from swiftroll.config import reader, watch, writer
from swiftroll.config.resolve import entries_of, resolve
from swiftroll.config.source import Source, find, presets
from swiftroll.engine.network import NetworkSettings
from swiftroll.engine.settings import Settings, setting
from swiftroll.errors import UserError
from swiftroll.trainers.ga import GAOptions

CLEAN = "# Réglages\ngame: rapidroll\npopulation: 100\nga:\n  mutation_chance: 0.5  # half\n"


def load(content):
    Path("mine.yaml").write_bytes(content.encode() if isinstance(content, str) else content)
    return find("mine.yaml").load()


def from_file(key, text):
    section, _, name = key.rpartition(".")
    line = f"{section}:\n  {name}: {text}" if section else f"{name}: {text}"
    return load(f"game: rapidroll\n{line}\n")


def from_set(key, text):
    return find("rapidroll").with_overrides(reader.parse_assignments([f"{key}={text}"])).load()


either_way = pytest.mark.parametrize("read", [from_file, from_set])


@either_way
@pytest.mark.parametrize(
    ("key", "text", "value"),
    [
        ("ga.mutation_range", "1e-3", 0.001),
        ("population", "1.0e3", 1000),
        ("seed", "08", 8),
        ("seed", "010", 10),
        ("seed", "9007199254740991", 9007199254740991),
        ("population", '"250"', 250),
        ("population", "1,000", 1000),
        ("population", "1_000", 1000),
        ("ga.mutation_chance", ".75", 0.75),
        ("ga.mutation_chance", "75%", 0.75),
        ("ga.mutation_chance", "75 %", 0.75),
        ("ga.mutation_chance", "0,75", 0.75),
        ("ga.mutation_chance", "0,750", 0.75),
        ("ga.mutation_chance", "7%", 0.07),
        ("courses", "3", (3,)),
        ("courses", "2-12", (2, 12)),
        ("courses", "2..12", (2, 12)),
        ("courses", "[2, 12]", (2, 12)),
        ("network.hidden", "64,64", (64, 64)),
        ("network.hidden", "[]", ()),
        ("network.activation", "ReLU", "relu"),
        ("ga.crossover", "One-Point", "one_point"),
        ("fresh_courses", "No", False),
        ("trainer", "Q-Learning", "qlearning"),
    ],
)
def test_a_value_means_what_a_person_reads(read, key, text, value):
    assert read(key, text).values[key] == value


@either_way
@pytest.mark.parametrize(
    ("key", "text", "words"),
    [
        ("ga.mutation_chance", "75", "write 0.75 or 75%"),
        ("ga.mutation_range", "1,000", "ambiguous"),
        ("population", "1.000", "ambiguous"),
        ("courses", "1,000", "courses"),
        ("ga.mutation_range", ".nan", "from 0 to 100"),
        ("ga.mutation_range", ".inf", "from 0 to 100"),
        ("ga.mutation_range", "1e99", "from 0 to 100"),
        ("population", "-5", "from 1 to 100,000"),
        ("population", "", "from 1 to 100,000"),
        ("population", "12.5", "whole number"),
        ("population", "1000000000", "to 100,000"),
        ("network.hidden", "[1000000]", "to 1,024"),
        ("network.hidden", "[1024, 1024, 1024]", "limit"),
        ("network.hidden", "", "is empty"),
        ("network.readout", "keys", "this game has 3"),
        ("courses", "12-2", "rising range"),
        ("population", "2", "population is 2, but ga.keep_best"),
        ("ga.keep_best", "300", "population is 250, but ga.keep_best"),
        ("ga.mutaton_chance", "0.5", "Did you mean ga.mutation_chance"),
        ("mutation_chance", "0.5", "Did you mean ga.mutation_chance"),
        ("ga.population", "50", "Did you mean population"),
        ("trainer", "gaa", "Did you mean ga"),
        ("change", "seed=3", "cannot change"),
        ("change", "population=many", "population cannot be many"),
    ],
)
def test_a_bad_value_is_refused_with_its_place_and_cause(read, key, text, words):
    with pytest.raises(UserError, match=r"mine.yaml, line \d|--set") as refusal:
        read(key, text)
    assert words in str(refusal.value)


def test_names_may_be_spelt_freely():
    config = load("Game: Rapid-Roll\nPopulation: 100\nGA:\n  Mutation Chance: 50%\n")
    assert config.values == load(CLEAN).values
    assert find("tower_defense").load().general.game == "towerdefense"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.rstrip().encode(),
        f"```yaml\n{CLEAN}```\n".encode("utf-8-sig"),
        b'{"game": "rapidroll", "population": 100, "ga": {"mutation_chance": 0.5}}',
        f"---\n{CLEAN}rules:\n".encode(),
    ],
)
def test_files_as_editors_save_them_are_read_and_patched_alike(content):
    assert load(content).values == load(CLEAN).values
    changes = {"ga.mutation_chance": 0.1, "ga.keep_best": 3, "rules.start_speed": 7.0, "seed": 4}
    assert load(writer.patch(content, changes)).values == load(CLEAN).values | changes


BOMB = "game: rapidroll\na: &a [x, x]\n" + "".join(
    f"{after}: &{after} [{', '.join([f'*{before}'] * 9)}]\n"
    for before, after in zip("abcdefghijk", "bcdefghijkl", strict=True)
)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("game: rapidroll\nseed: 1\n\nSeed: 2\n", "line 2 and on line 4"),
        ("game: rapidroll\nga.keep_best: 1\nga:\n  keep_best: 2\n", "line 2 and on line 4"),
        ("game: rapidroll\nga:\n\tkeep_best: 2\n", "line 3: there is a tab"),
        ("game: rapidroll\npopulation 100\nseed: 1\n", "line 2: a colon"),
        ("game: rapidroll\npopulation:100\n", "line 2: a colon"),
        ("game: rapidroll\nga:\n  keep_best 2\n  keep_worst: 2\n", "line 4: a colon is missing"),
        ("game: rapidroll\nga:\n  keep_best 2\n", "colon"),
        ("game: rapidroll\n# é\n".encode("cp1252"), "line 2: this is not UTF-8"),
        ("population: 10\n", "names no game"),
        ("game:\npopulation: 10\n", "names no game"),
        ("", "is empty"),
        pytest.param("#" * 200_000, "limit is 100,000", id="huge"),
        pytest.param("a: " + "[" * 20_000, "nested", id="deep"),
        pytest.param(BOMB, "nested too deeply", id="aliases"),
        ("game: rapidroll\nga: &ga\n  keep_best: *ga\n", "nested too deeply"),
    ],
)
def test_a_broken_file_is_explained(content, words):
    with pytest.raises(UserError, match=r"mine\.yaml") as refusal:
        load(content)
    assert words in str(refusal.value)


@given(
    st.integers(0, len(CLEAN)), st.integers(0, 8), st.text("ab1 :-,[]{}&*!#'\"%\t\n?|", max_size=6)
)
def test_no_edit_of_a_file_crashes_the_reader(at, cut, typed):
    with contextlib.suppress(UserError):
        assert load(CLEAN[:at] + typed + CLEAN[at + cut :]).general.game == "rapidroll"


@given(st.integers(11, 5000), st.floats(0, 1).map(lambda x: round(x, 9)), st.text(max_size=20))
def test_a_written_config_reads_back_the_same(population, chance, music):
    values = {"game": "rapidroll", "population": population, "ga.mutation_chance": chance}
    config = resolve(entries_of(values | {"music": music}, ""))
    assert load(writer.render(config, "")).values == config.values


def test_patching_keeps_comments_and_layout():
    patched = writer.patch(CLEAN.encode(), {"ga.mutation_chance": 0.25, "population": 80})
    assert patched.decode() == CLEAN.replace("0.5", "0.25").replace("100", "80")


def test_shipped_configs_and_the_settings_page_are_the_defaults():
    """After a change to any setting: python tests/generated.py"""
    assert {path: path.read_text("utf-8") for path in generated.files()} == generated.files()


def test_every_preset_loads():
    assert {find(name).load().general.game for name in presets()} == set(GAMES)


def test_a_local_config_hides_the_packaged_one():
    assert find("rapidroll").installed
    Path("configs").mkdir()
    Path("configs/rapidroll.yaml").write_text("population: 33\n")
    assert find("RapidRoll").load().general.population == 33


def test_a_note_that_macos_leaves_is_no_preset():
    Path("configs").mkdir()
    Path("configs/._mine.yaml").write_bytes(b"\0\5")
    assert "._mine" not in presets()


def test_a_live_edit_waits_until_the_file_is_whole(monkeypatch):
    monkeypatch.setattr(watch, "POLL_SECONDS", 0)
    load(CLEAN)
    path = Path("mine.yaml")
    watcher = watch.Watcher(Source("mine", path, overrides=tuple(entries_of({"seed": 5}, ""))))
    path.write_text("")
    assert [watcher.poll() for _ in range(3)] == [{}, {}, {}]
    path.unlink()
    assert [watcher.poll() for _ in range(3)] == [{}, {}, {}]
    path.write_text("game: rapidroll\npopulation: 1")
    assert watcher.poll() == {}
    path.write_text(CLEAN.replace("0.5", "20%"), "utf-8")
    assert [watcher.poll() for _ in range(3)] == [{}, {"ga.mutation_chance": 0.2}, {}]


def test_text_pasted_from_a_web_page_reads_and_patches_like_typed_text():
    pasted = "game:\xa0dino\nga:\n\xa0\xa0mutation_chance:\xa040%\n".encode()
    Path("mine.yaml").write_bytes(writer.patch(pasted, {"ga.keep_best": 3}))
    values = find("mine.yaml").load().values
    assert (values["ga.mutation_chance"], values["ga.keep_best"]) == (0.4, 3)


class Odd(Settings):
    pair: tuple[int, int] = setting((1, 2), "", 0.5, 9.5)
    count: int = setting(1, "", 0, math.inf)
    free: tuple[float, ...] = setting((), "")


@pytest.mark.parametrize(
    ("model", "key", "good", "bad"),
    [
        (GAOptions, "mutation_chance", 1, 7),
        (GAOptions, "mutation_chance", 0, math.nan),
        (GAOptions, "keep_best", 0, -1),
        (NetworkSettings, "hidden", (1, 1024), (8, 1025)),
        (Odd, "pair", (1, 9), (0, 9)),
        (Odd, "count", 10**30, -1),
        (Odd, "free", (-1e99,), (0, math.inf)),
    ],
)
def test_a_model_built_in_python_holds_to_its_ranges(model, key, good, bad):
    assert getattr(model(**{key: good}), key) == good
    with pytest.raises(ValidationError, match=key):
        model(**{key: bad})


def test_defaults_that_depend_on_a_rule_follow_it_unless_the_file_has_changed_them():
    even = reader.parse_assignments(["rules.senses=even"])
    assert find("rapidroll").load().values["ga.mutation_range"] == 3
    assert find("rapidroll").with_overrides(even).load().values["ga.mutation_range"] == 0.5
    Path("mine.yaml").write_text("game: rapidroll\nga.mutation_range: 2\nga.keep_best: 9")
    values = find("mine.yaml").with_overrides(even).load().values
    assert (values["ga.mutation_range"], values["ga.keep_best"]) == (2, 8)

"""Settings that hold a mapping, from every place that settings come from."""

import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import small

import swiftroll
from swiftroll import registry
from swiftroll.config import reader, watch, writer
from swiftroll.config.resolve import entries_of, resolve
from swiftroll.config.source import Source
from swiftroll.engine import mappings
from swiftroll.engine.mappings import FrozenMapping
from swiftroll.engine.runs.config import General
from swiftroll.engine.settings import setting
from swiftroll.errors import UserError
from swiftroll.ui.panels.tuning import groups_of

GAME = """
from swiftroll import Input, PlainGame, Settings, setting
from swiftroll.engine.mappings import FrozenMapping

class Rules(Settings):
    options: FrozenMapping = setting(FrozenMapping(), "Anything.")

class Mapped(PlainGame):
    Rules = Rules
    actions = ("wait", "go")
    inputs = (Input("one"),)

    def start(self):
        pass

    def observe(self):
        return (1.0,)

    def step(self, action):
        return False
"""


@pytest.fixture(autouse=True)
def mapped():
    Path("mapped.py").write_text(GAME)
    registry.load_file(Path("mapped.py"))


def load(text="", *sets):
    entries = reader.parse(f"game: mapped\n{text}", "mine.yaml")
    return resolve(entries + reader.parse_assignments(list(sets)))


def options(text="", *sets):
    """As JSON, which tells 1 from 1.0 and true."""
    return json.dumps(load(text, *sets).values["rules.options"])


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1e-3", 0.001),
        ("010", 10),
        ("-1_000", -1000),
        ("2.0", 2.0),
        (".75", 0.75),
        ("False", False),
        ("no", False),
        ("null", None),
        ("None", None),
        ('"010"', "010"),
        ("'true'", "true"),
        ("8x8", "8x8"),
        ("[SFF, FHF, '1', 1]", ["SFF", "FHF", "1", 1]),
        ("[[1], {Deep_Key: on}]", [[1], {"Deep_Key": True}]),
    ],
)
def test_a_value_is_typed_as_a_person_reads_it_wherever_it_is_written(text, value):
    assert {
        options(f"rules:\n  options:\n    My_key: {text}\n"),
        options(f"Rules:\n  Options: {{My_key: {text}}}\n"),
        options(f"rules.options:\n  My_key: {text}\n"),
        options(f"rules:\n  options.My_key: {text}\n"),
        options("", f"Rules.Options.My_key={text}"),
        options("", f"rules.options={{My_key: {text}}}"),
    } == {json.dumps({"My_key": value})}


def test_one_key_joins_the_mapping_and_a_whole_mapping_replaces_it():
    file = "rules.options: {a: 1, b: {c: 2}}"
    assert options(file, "rules.options.b.d=3") == '{"a": 1, "b": {"c": 2, "d": 3}}'
    assert options(file, "rules.options.e=1", "rules.options={f: 1}") == '{"f": 1}'
    assert options(file, "rules.options=") == "{}"
    assert load(file).changed({"rules.options.a": "5"}).values["rules.options"]["a"] == "5"


@pytest.mark.parametrize(
    "values",
    [
        {"rules.options": {"a": "1", "b": np.arange(2)}},
        {"rules": {"options": {"a": "1", "b": (0, 1)}}},
        {"rules.options.a": "1", "rules.options.b": [0, np.int8(1)]},
    ],
)
def test_python_values_keep_their_types_and_are_frozen(values):
    rules = resolve(entries_of({"game": "mapped"} | values, "")).setup.rules
    assert rules.model_dump(mode="json") == {"options": {"a": "1", "b": [0, 1]}}
    assert hash(pickle.loads(pickle.dumps(rules))) == hash(rules)
    with pytest.raises(TypeError):
        rules.options["a"] = 2


ALIASES = "rules.options:\n  a: &a [x, x]\n" + "".join(
    f"  {after}: &{after} [{', '.join([f'*{before}'] * 30)}]\n"
    for before, after in zip("abcd", "bcde", strict=True)
)


@pytest.mark.parametrize(
    ("text", "sets", "words"),
    [
        ("rules.options: 5", [], "line 2: rules.options cannot be '5'"),
        ("rules.options:\n  a: 1\n  a: 2", [], "on line 3 and on line 4"),
        ("rules.options: {a:1}", [], "no value for 'a:1'"),
        ("rules.options: {a: .inf}", [], "only finite numbers"),
        ("rules.options: &a {a: *a}", [], "nested too deeply"),
        pytest.param(ALIASES, [], "aliases", id="aliases"),
        pytest.param(f"rules.options.a: {'x' * 40_000}", [], "too large", id="large"),
        ("population: {a: 1}", [], "population.a is not a setting"),
        ("ga:\n  keep_best: {a: 1}", [], "takes a single value"),
        ("", ["rules.options={a: 1"], "--set: rules.options cannot be"),
        ("", ["rules.options.a="], "is empty"),
        pytest.param("", ["rules.options" + ".a" * 5000 + "=1"], "too deeply", id="path"),
        pytest.param("", ["rules.options=" + "[" * 20 + "]" * 20], "too deeply", id="brackets"),
    ],
)
def test_a_bad_mapping_is_refused(text, sets, words):
    with pytest.raises(UserError, match=words):
        load(text, *sets)


SCALARS = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(),
    st.floats(allow_nan=False, allow_infinity=False),
    st.text(max_size=5),
    st.sampled_from(["no", "None", "1e3", "010", "a: b", "#", "\xa0"]),
)
KEYS = st.text(max_size=4) | st.sampled_from(["10", "a.b", "null"])
VALUES = SCALARS | st.lists(SCALARS | st.dictionaries(KEYS, SCALARS, max_size=2), max_size=3)


@given(st.dictionaries(KEYS, VALUES, max_size=4))
def test_a_written_mapping_reads_back_the_same(data):
    config = resolve(entries_of({"game": "mapped", "rules.options": data}, ""))
    again = resolve(reader.parse(writer.render(config, ""), ""))
    assert json.dumps(again.values["rules.options"]) == json.dumps(data)


@pytest.mark.parametrize(
    "rules",
    [
        "rules:\n  options:\n    a: &x [1]\n    b:\n      - *x\n",
        "rules:\n  options: {a: 1}\n",
        "rules:\n  options.a: 1\n  options.b: 1\n",
        "rules: {options.a: 1, options.b: 2}\n",
        "",
    ],
)
def test_patching_replaces_a_mapping_however_it_was_written(rules):
    after = "\n# Luck\nseed: 4\n"
    text = writer.patch(f"{rules}{after}".encode(), {"rules.options": {"a": 2.0}}).decode()
    assert after in text
    assert options(text) == '{"a": 2.0}'


def test_a_live_edit_of_one_key_leaves_the_others_as_set_gave_them(monkeypatch):
    monkeypatch.setattr(watch, "POLL_SECONDS", 0)
    path = Path("mine.yaml")
    path.write_text("game: mapped\nrules.options: {a: 1, b: 1}")
    sets = reader.parse_assignments(["rules.options.a=2", "rules.options.b=2"])
    watcher = watch.Watcher(Source("mine", path, overrides=tuple(sets)))
    path.write_text("game: mapped\nrules.options: {a: 3, b: 1}")
    assert [watcher.poll() for _ in range(2)] == [{}, {"rules.options": {"a": 3, "b": 2}}]


def test_a_run_and_its_champion_keep_the_mapping():
    settings = small(max_frames=3, rules__options={"a": [1.0, {"b": None}]})
    folder = swiftroll.train("mapped", generations=1, settings=settings).folder
    swiftroll.train(folder, generations=2, settings={"rules.options.c": "no"})
    assert swiftroll.train(folder, generations=3).history[2].edit == {}
    kept = mappings.thawed(swiftroll.load(folder).setup.rules.options)
    assert kept == {"a": [1.0, {"b": None}], "c": "no"}
    assert all("rules.options" not in keys for keys in groups_of(load()).values())


def test_a_top_level_mapping_is_not_taken_for_a_section(monkeypatch):
    class Planned(General):
        plan: FrozenMapping = setting(FrozenMapping(), "")

    monkeypatch.setattr(reader, "General", Planned)
    (entry,) = reader.parse("Plan:\n  10: {ga.keep_best: 1}\n  20:\n    rules: {a: 2}\n", "")
    plan = Planned.read({"plan": entry.value}).plan
    assert writer.format_value(plan) == "{10: {ga.keep_best: 1}, 20: {rules: {a: 2}}}"

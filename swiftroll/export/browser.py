"""A champion as a script for a browser's console, for a game that has a real counterpart there.

Such a game's module has a function `browser_script(rules)`. It returns JavaScript that reads the
page, calls `act(inputs)` for an action's number or the array of its parts, and presses the keys.
Where `remembers` is true, it must call `act` once for each of the game's frames, and `reset()`
between two games.
"""

import json

from swiftroll import registry
from swiftroll.engine.actions import Axis
from swiftroll.engine.policies.neurons import HIGH_THIRD, LOW_THIRD
from swiftroll.engine.runs.champion import Champion
from swiftroll.errors import UserError
from swiftroll.export.parts import Net, Table, about, numbers, parts_of

_NET = """\
const matrices = [
{matrices}];
const hidden = {hidden};
const activate = sum => {activate};
const argmax = sums => sums.indexOf(Math.max(...sums));
const alongAxis = (sum, low, high) => Math.min(low + (Math.tanh(sum) + 1) / 2 * (high - low), high);
const memory = Array({memory_size}).fill(0), remembers = memory.length > 0;
const reset = () => void memory.fill(0);
function act(inputs) {{
  let values = [...inputs, ...memory, 1], written = [];
  matrices.forEach((matrix, at) => {{
    const sums = matrix.map(row => row.reduce((sum, weight, i) => sum + weight * values[i], 0));
    const neurons = sums.map((sum, i) => i < hidden[at] ? activate(sum) : sum);
    written = [...written, ...neurons];
    values = {carry};
  }});
  memory.forEach((_, i) => memory[i] = Math.min(Math.max(written[i], -1), 1));
  const outputs = written.slice(-{outputs});
  return {read};
}}
"""
_ACTIVATE = {
    "tanh": "Math.tanh(sum)",
    "hardtanh": "Math.min(Math.max(sum, -1), 1)",
    "sigmoid": "1 / (1 + Math.exp(-sum))",
    "relu": "Math.max(sum, 0)",
}
_READ = {
    "argmax": "argmax(outputs)",
    "thirds": f"(outputs[0] >= {LOW_THIRD:.9g}) + (outputs[0] > {HIGH_THIRD:.9g})",
    "keys": "outputs.reduce((keys, sum, key) => keys + ((sum > 0) << key), 0)",
}

# Rows hold only which actions are best, which keeps a table short enough to paste.
_TABLE = """\
const low = {low}, scale = {scale}, last = {last}, strides = {strides};
const best = {best};
const remembers = false, reset = () => {{}};
function act(inputs) {{
  const state = strides.reduce((before, stride, i) => {{
    const mark = Math.round((inputs[i] - low[i]) * scale[i]);
    return before + stride * Math.min(Math.max(mark, 0), last[i]);
  }}, 0);
  const action = best[state][Math.floor(Math.random() * best[state].length)];
  return {action};
}}
"""


def script(champion: Champion) -> str:
    setup = champion.setup
    driver = getattr(registry.GAMES.module(setup.name), "browser_script", None)
    if driver is None:
        raise UserError(f"{setup.title} has no counterpart in a browser. Use --format py.")
    # The function keeps every name to itself, so that the script can be pasted again.
    return f"(() => {{\n{policy(champion)}{driver(setup.rules)}}})();\n"


def policy(champion: Champion) -> str:
    """JavaScript that defines `about`, `act`, `reset` and `remembers`."""
    parts = parts_of(champion)
    head = f"const about = {json.dumps(about(champion))};\n"
    return head + (_net(parts) if isinstance(parts, Net) else _table(parts))


def _net(net: Net) -> str:
    matrices = [",\n   ".join(map(numbers, matrix.tolist())) for matrix in net.matrices]
    parts = [
        f"alongAxis(outputs[{start}], {part.low!r}, {part.high!r})"
        if isinstance(part, Axis)
        else f"{part.values}[argmax(outputs.slice({start}, {stop}))]"
        for part, (start, stop) in net.outputs_by_part()
    ]
    return _NET.format(
        matrices="".join(f"  [{matrix}],\n" for matrix in matrices),
        hidden=net.hidden,
        activate=_ACTIVATE[net.activation],
        memory_size=net.memory_size,
        carry="[...values, ...neurons]" if net.reads_all else "[...neurons, 1]",
        outputs=net.outputs,
        read=f"[{', '.join(parts)}]" if parts else _READ[net.readout],
    )


def _table(table: Table) -> str:
    low, scale, last, strides = map(numbers, table.axes.tolist())
    is_best = table.values == table.values.max(axis=1, keepdims=True)
    best = [[action for action, good in enumerate(row) if good] for row in is_best.tolist()]
    return _TABLE.format(
        low=low,
        scale=scale,
        last=last,
        strides=strides,
        best=json.dumps(best, separators=(",", ":")),
        action=f"{json.dumps(table.menu)}[action]" if table.menu else "action",
    )

"""A champion as a script for a browser's console, for a game that has a real counterpart there.

Such a game's module has a function `browser_script()`. It returns JavaScript that reads the page,
calls `act(inputs)` for an action's number, and presses the keys.
"""

import json

from swiftroll import registry
from swiftroll.engine.policies.neurons import HIGH_THIRD, LOW_THIRD
from swiftroll.engine.runs.champion import Champion
from swiftroll.errors import UserError
from swiftroll.export.parts import Net, Table, about, numbers, parts_of

_NET = """\
const matrices = [
{matrices}];
const activate = sum => {activate};
function act(inputs) {{
  let values = [...inputs, 1], sums;
  for (const matrix of matrices) {{
    sums = matrix.map(row => row.reduce((sum, weight, i) => sum + weight * values[i], 0));
    values = {carry};
  }}
  const outputs = {outputs};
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
    "argmax": "outputs.indexOf(Math.max(...outputs))",
    "thirds": f"(outputs[0] >= {LOW_THIRD:.9g}) + (outputs[0] > {HIGH_THIRD:.9g})",
    "keys": "outputs.reduce((keys, sum, key) => keys + ((sum > 0) << key), 0)",
}

# Rows hold only which actions are best, which keeps a table short enough to paste.
_TABLE = """\
const bins = {bins}, low = {low}, high = {high};
const best = {best};
function act(inputs) {{
  const state = bins.reduce((before, count, i) => {{
    const mark = Math.round((inputs[i] - low[i]) * (count - 1) / (high[i] - low[i]));
    return before * count + Math.min(Math.max(mark, 0), count - 1);
  }}, 0);
  return best[state][Math.floor(Math.random() * best[state].length)];
}}
"""


def script(champion: Champion) -> str:
    setup = champion.setup
    driver = getattr(registry.GAMES.module(setup.name), "browser_script", None)
    if driver is None:
        raise UserError(f"{setup.title} has no counterpart in a browser. Use --format py.")
    # The function keeps every name to itself, so that the script can be pasted again.
    return f"(() => {{\n{policy(champion)}{driver()}}})();\n"


def policy(champion: Champion) -> str:
    """JavaScript that defines `about` and `act`."""
    parts = parts_of(champion)
    head = f"const about = {json.dumps(about(champion))};\n"
    return head + (_net(parts) if isinstance(parts, Net) else _table(parts))


def _net(net: Net) -> str:
    staged = f"[...values, ...sums.map((sum, i) => i < {net.stage} ? activate(sum) : sum)]"
    matrices = [",\n   ".join(map(numbers, matrix.tolist())) for matrix in net.matrices]
    return _NET.format(
        matrices="".join(f"  [{matrix}],\n" for matrix in matrices),
        activate=_ACTIVATE[net.activation],
        carry=staged if net.stage else "[...sums.map(activate), 1]",
        outputs=f"sums.slice({net.stage})" if net.stage else "sums",
        read=_READ[net.readout],
    )


def _table(table: Table) -> str:
    grid = table.grid
    is_best = table.values == table.values.max(axis=1, keepdims=True)
    best = [[action for action, good in enumerate(row) if good] for row in is_best.tolist()]
    return _TABLE.format(
        bins=list(grid.bins),
        low=numbers(grid.low.tolist()),
        high=numbers(grid.high.tolist()),
        best=json.dumps(best, separators=(",", ":")),
    )

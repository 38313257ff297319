"""Dino's half of `swiftroll export --format js`: play Chrome's own game through key events."""

import json

from .course import NOWHERE
from .obstacles import KINDS
from .senses import SPANS

_DRIVER = """\
// Paste all of this into the console at chrome://dino. It reads the game, and only presses keys.
const runner = typeof Runner === "function" && (Runner.getInstance?.() ?? Runner.instance_);
if (!runner) throw new Error("There is no dino on this page. Open chrome://dino first.");
const UP = 38, DOWN = 40, ENTER = 13;
const held = {};
const send = (type, keyCode) => document.dispatchEvent(new KeyboardEvent(type, {keyCode}));

function sense() {
  const left = runner.tRex.xPos;
  const next = runner.horizon.obstacles.find(obstacle => obstacle.xPos + obstacle.width > left);
  const seen = next ? [next.xPos - left, next.yPos, next.width, next.typeConfig.height] : nothing;
  return [runner.currentSpeed, ...seen].map((value, i) => {
    const [from, to] = spans[i];
    return Math.min(Math.max(2 * (value - from) / (to - from) - 1, -1), 1);
  });
}

function hold(action) {
  const keys = [[DOWN, action & 2], [UP, action & 1]], repeat = !runner.tRex.jumping;
  for (const [key, down] of keys) if (held[key] && !down) send("keyup", key);
  for (const [key, down] of keys) {
    if (down && (repeat || !held[key])) send("keydown", key);
    held[key] = down;
  }
}

function play() {
  if (runner.crashed) {
    const points = Math.round(0.025 * Math.ceil(runner.distanceRan));
    return console.log(`Out at ${points} points. Paste the script again for another game.`, about);
  }
  // Chrome's opening jump has to land before the game proper begins.
  if (runner.playing && runner.activated) hold(act(sense()));
  requestAnimationFrame(play);
}

if (runner.crashed) send("keyup", ENTER);
else if (!runner.playing) for (const type of ["keydown", "keyup"]) send(type, UP);
play();
"""


def browser_script() -> str:
    kind = KINDS[0]
    nothing = [NOWHERE, kind.y, kind.width, kind.species.height]
    return f"const spans = {json.dumps(list(SPANS.values()))}, nothing = {nothing};\n{_DRIVER}"

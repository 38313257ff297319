"""Dino's half of `swiftroll export --format js`: play Chrome's own game through key events."""

import json

from swiftroll.errors import UserError

from .rules import DISTANCE_SPAN, HEIGHT_SPAN, SPEED_SPAN, WIDTH_SPAN, Y_SPAN, DinoRules

_DRIVER = """\
// Paste all of this into the console at chrome://dino. It reads the game, and only presses keys.
const runner = typeof Runner === "function" && (Runner.getInstance?.() ?? Runner.instance_);
if (!runner) throw new Error("There is no dino on this page. Open chrome://dino first.");
const UP = 38, DOWN = 40, ENTER = 13;
const held = {};
const send = (type, keyCode) => document.dispatchEvent(new KeyboardEvent(type, {keyCode}));

// The champion learned at 60 frames a second, but Chrome's frames follow the display.
// These are the latest frames' lengths, in sixtieths of a second.
const frames = [];
let lastTime = runner.time;
const total = values => values.reduce((sum, value) => sum + value, 0);

function timeFrame() {
  const length = (runner.time - lastTime) * 60 / 1000;
  lastTime = runner.time;
  // Anything longer is a pause, and says nothing about the frames to come.
  if (!(length > 0 && length < 4)) return 0;
  frames.push(length);
  if (frames.length > 30) frames.shift();
  return length;
}

// Chrome rounds each frame's move down to whole pixels. At 144 Hz, a speed of 7 is really 4.8.
const trueSpeed = speed => total(frames.map(length => Math.floor(speed * length))) / total(frames);

// The distance from which, at 60 Hz, the obstacle would take just as long to be behind the dino.
let last = {xPos: -Infinity};
function distanceTo({xPos, width, speedOffset}) {
  const speed = runner.currentSpeed + speedOffset, toPass = xPos + width - runner.tRex.xPos;
  let distance = toPass * Math.floor(speed) / trueSpeed(speed) - width;
  // As the speeds change it must not seem to back away, or the champion would call off its jump.
  if (xPos <= last.xPos) distance = Math.min(distance, last.distance);
  last = {xPos, distance};
  return distance;
}

// With no obstacle ahead, the champion is used to seeing a small cactus, far away.
const nothing = [Infinity, 105, 17, 35];

function sense() {
  const left = runner.tRex.xPos;
  const next = runner.horizon.obstacles.find(obstacle => obstacle.xPos + obstacle.width > left);
  const seen = next ? [distanceTo(next), next.yPos, next.width, next.typeConfig.height] : nothing;
  return [runner.currentSpeed, ...seen].map((value, i) => {
    const [from, to] = spans[i];
    return Math.min(Math.max(2 * (value - from) / (to - from) - 1, -1), 1);
  });
}

// A fast drop that ends exactly on the ground leaves the dino stuck in its jump: for a frame at
// 60 Hz, but for half a second at 120. So let go of the key just before, until it has landed.
let landing = false;
function landSafely(action) {
  const {jumping, speedDrop, jumpVelocity, yPos, groundYPos, config} = runner.tRex;
  const velocity = speedDrop ? jumpVelocity : 1;  // Pressing the key starts a drop at 1.
  const fall = length => velocity * config.speedDropCoefficient * length;
  const height = groundYPos - yPos;
  const close = fall(Math.min(...frames)) - 1 <= height && height <= fall(Math.max(...frames)) + 1;
  landing = jumping && (landing || (action & 2 && close));
  return landing ? action & 1 : action;
}

function hold(action) {
  const keys = [[DOWN, action & 2], [UP, action & 1]], repeat = !runner.tRex.jumping;
  for (const [key, down] of keys) if (held[key] && !down) send("keyup", key);
  for (const [key, down] of keys) {
    if (down && (repeat || !held[key])) send("keydown", key);
    held[key] = down;
  }
}

// A memory moves on once in each frame of training, so here once in each sixtieth of a second.
// Every game begins with a new paste of the script, and so with a blank memory.
let chosen = 0, framesOwed = 0;
function choose(length) {
  const inputs = sense();
  if (!remembers) return act(inputs);
  for (framesOwed += length; framesOwed >= 0.5; framesOwed--) chosen = act(inputs);
  return chosen;
}

function play() {
  if (runner.crashed) {
    const points = Math.round(0.025 * Math.ceil(runner.distanceRan));
    return console.log(`Out at ${points} points. Paste the script again for another game.`, about);
  }
  const length = timeFrame();
  // Chrome's opening jump has to land before the game proper begins.
  if (runner.playing && runner.activated && frames.length) hold(landSafely(choose(length)));
  requestAnimationFrame(play);
}

if (runner.crashed) send("keyup", ENTER);
else if (!runner.playing) for (const type of ["keydown", "keyup"]) send(type, UP);
play();
"""


def browser_script(rules: DinoRules) -> str:
    if rules.senses != "obstacle":
        raise UserError("The browser script needs a champion with rules.senses: obstacle.")
    spans = SPEED_SPAN, DISTANCE_SPAN, Y_SPAN, WIDTH_SPAN, HEIGHT_SPAN
    return f"const spans = {json.dumps(spans)};\n{_DRIVER}"

"""DQN: all players act by one network, which learns from a buffer of what they have lived through.

The first two functions are the algorithm, and `Dqn.experience` is its loop. An action with parts
has some outputs for each part, and is worth the sum of those that were chosen.
"""

from collections import deque
from dataclasses import replace
from typing import Self

import numpy as np

from swiftroll.engine.actions import Actions, ActionSpace, in_steps
from swiftroll.engine.arrays import Data, Floats, Ints
from swiftroll.engine.network import Architecture, Networks, NetworkSettings
from swiftroll.engine.playing.transitions import Transitions
from swiftroll.engine.policy import Diagram, Policy, Turn
from swiftroll.engine.scene import ORANGE, Curve, Plot
from swiftroll.engine.trainer import Task, Trainer
from swiftroll.errors import SettingError

from .options import DqnOptions
from .outputs import Outputs
from .qnetwork import Adam, QNetwork, gains_for
from .replay import Batch, ReplayBuffer

LEARNING_STARTS = 1000
"""Transitions to gather first, so that the earliest few are not learned by heart."""
MAX_UPDATES = 32
"""In one frame, so that a large population does not bring the window to a halt."""
MAX_WEIGHTS = 1_000_000
LOSS_EVERY, LOSSES_KEPT = 100, 200


def td_targets(
    online: QNetwork, target: QNetwork, batch: Batch, outputs: Outputs, options: DqnOptions
) -> Floats:
    """What each action has turned out to be worth: reward + γ·Q(s′, the best action there)."""
    next_q = target.q(batch.after)
    next_actions = outputs.best(online.q(batch.after) if options.double else next_q)
    next_values = next_q[next_actions, np.arange(len(batch.died))].sum(axis=0)
    # Nothing follows a death. Running out of time is not one.
    targets: Floats = batch.rewards + options.discount * next_values * ~batch.died
    return targets


def loss_and_gradient(online: QNetwork, batch: Batch, targets: Floats) -> tuple[float, Floats]:
    """The mean of half the squared errors, and how each weight changes it."""
    values = online.forward(batch.before)
    chosen = batch.actions, np.arange(len(targets))
    errors = values[-1][chosen].sum(axis=0) - targets
    slopes = np.zeros_like(values[-1])
    slopes[chosen] = errors / len(errors)
    return float(errors @ errors) / len(errors) / 2, online.backward(values, slopes)


class Dqn(Trainer):
    title = "DQN"
    Options = DqnOptions
    settings: DqnOptions
    uses_network = False
    defaults = {"population": 32, "courses": (1,)}  # noqa: RUF012

    def __init__(self, settings: DqnOptions, task: Task, rng: np.random.Generator) -> None:
        super().__init__(settings, task, rng)
        self.outputs = Outputs(ActionSpace.of(task.actions), settings.steps)
        self.online = QNetwork.random(architecture_of(settings, task), rng)
        _, output_biases = self.online.layers[-1]
        output_biases += settings.initial_value * settings.reward_scale / self.outputs.parts
        self.target = QNetwork(
            self.online.architecture, self.online.weights.copy(), self.online.gains
        )
        """A copy that stands still for a while, or the network would chase its own tail."""
        self.adam = Adam(np.zeros_like(self.online.weights), np.zeros_like(self.online.weights))
        self.buffer = ReplayBuffer(settings.buffer_size, len(task.inputs), self.outputs.parts)
        self.inherited = False
        self.unlearned = 0.0
        """Transitions that have come in since the last update was due."""
        self.losses: deque[float] = deque([0.0], LOSSES_KEPT)
        """Each is the mean of LOSS_EVERY updates. The last is still being added up."""

    @property
    def epsilon(self) -> float:
        first, floor = self.settings.exploration, self.settings.exploration_floor
        halvings = self.adam.steps / self.settings.exploration_half_life
        return float(max(first * 0.5**halvings, min(floor, first)))

    def choose(self, observations: Floats) -> Ints:
        """ε-greedy: an output for each part of each play's action."""
        best, plays = self.outputs.best(self.online.q(observations)), observations.shape[1]
        explores = self.rng.random(plays) < self.epsilon
        return np.where(explores, self.outputs.random(plays, self.rng), best)

    def experience(self, new: Transitions) -> None:
        settings, actions = self.settings, self.outputs.chosen_for(new.actions)
        rewards = new.rewards * settings.reward_scale
        self.buffer.add(Batch(new.before, actions, rewards, new.after, new.died))
        if self.buffer.added < LEARNING_STARTS:
            return
        if not self.adam.steps and not self.inherited:
            self.online.gains[:, 0] = gains_for(self.buffer.observations(), self.task.one_hot)
        self.unlearned = min(self.unlearned + len(new.died), MAX_UPDATES * settings.train_every)
        while self.unlearned >= settings.train_every:
            self.unlearned -= settings.train_every
            batch = self.buffer.sample(settings.batch_size, self.rng)
            targets = td_targets(self.online, self.target, batch, self.outputs, settings)
            loss, gradient = loss_and_gradient(self.online, batch, targets)
            self._note(loss)
            self.adam.step(self.online.weights, gradient, settings.learning_rate)
            if self.adam.steps % settings.target_every == 0:
                self.target.weights[:] = self.online.weights

    def propose(self) -> Explorers:
        return Explorers(self, self.task.population)

    def learn(self, fitness: Floats) -> None:
        """The final scores add nothing: every reward has been learned from as it came."""

    def greedy(self, players: int) -> Networks:
        """The network as it is now, for players who neither explore nor learn."""
        return Networks(
            self.online.architecture, np.tile(self.online.plain_weights(), (players, 1))
        )

    def challengers(self, played: Policy, ranking: Ints) -> tuple[Policy, Ints]:
        return self.greedy(1), ranking[:1]

    # Saving, starting and checking

    def _vectors(self) -> dict[str, Floats]:
        networks = {
            "online": self.online.weights,
            "target": self.target.weights,
            "gains": self.online.gains,
        }
        return networks | {"mean": self.adam.mean, "mean_square": self.adam.mean_square}

    def state(self) -> Data:
        return {name: vector.copy() for name, vector in self._vectors().items()} | {
            "updates": self.adam.steps,
            "inherited": self.inherited,
            "unlearned": self.unlearned,
            "losses": list(self.losses),
            "buffer": self.buffer.state(),
        }

    def restore(self, state: Data) -> None:
        for name, vector in self._vectors().items():
            vector[:] = state[name].reshape(vector.shape)
        self.adam.steps, self.unlearned = int(state["updates"]), float(state["unlearned"])
        self.inherited = bool(state["inherited"])
        self.losses = deque(map(float, state["losses"]), LOSSES_KEPT)
        self.buffer.restore(state["buffer"])

    @classmethod
    def settings_to_start_from(cls, policy: Policy) -> Data:
        hidden = {"hidden": policy.architecture.sizes[1:-1]} if isinstance(policy, Networks) else {}
        return hidden | {"exploration": 0.1}

    def start_from(self, policy: Policy) -> None:
        if not isinstance(policy, Networks) or policy.architecture != self.online.architecture:
            raise ValueError("needs a layered ReLU network with an output for each action")
        self.online.weights[:] = self.target.weights[:] = policy.weights[0]
        self.inherited = True

    @classmethod
    def check(cls, settings: DqnOptions, task: Task) -> None:
        count = architecture_of(settings, task).weight_count
        if count > MAX_WEIGHTS or count * task.population > 100 * MAX_WEIGHTS:
            raise SettingError(
                "dqn.hidden",
                f"dqn.hidden makes {count:,} weights. The limit is {MAX_WEIGHTS:,}, and "
                f"{100 * MAX_WEIGHTS:,} for weights × population.",
            )

    # What the window and --verbose show

    @classmethod
    def idle_settings(cls, settings: DqnOptions, task: Task) -> set[str]:
        return set() if ActionSpace.of(task.actions).has_axes else {"steps"}

    def _note(self, loss: float) -> None:
        if not np.isfinite(loss):
            raise SettingError(
                "dqn.learning_rate",
                "The Q-values have grown without end. Lower dqn.learning_rate or dqn.reward_scale.",
            )
        self.losses[-1] += loss / LOSS_EVERY
        if (self.adam.steps + 1) % LOSS_EVERY == 0:
            if self.log:
                loss, updates = self.losses[-1], self.adam.steps + 1
                self.log(f"update {updates}: loss {loss:.3g}, ε {self.epsilon:.3f}")
            self.losses.append(0.0)

    def plot(self) -> Plot:
        losses = list(self.losses)[:-1]
        name = f"after {self.adam.steps // LOSS_EVERY * LOSS_EVERY:,} updates, ε {self.epsilon:.2f}"
        top = max(losses, default=0) or 1
        return Plot(
            "Loss", "latest updates, in hundreds", top, curves=[Curve(name, ORANGE, losses)]
        )


class Explorers(Policy):
    """ε-greedy players, who read the trainer's network while it learns."""

    def __init__(self, trainer: Dqn, count: int) -> None:
        self.trainer, self.count = trainer, count

    def __len__(self) -> int:
        return self.count

    def act(self, observations: Floats, turn: Turn) -> Actions:
        inputs, *shape = observations.shape
        chosen = self.trainer.choose(observations.reshape(inputs, -1))
        return self.trainer.outputs.actions_for(chosen.reshape(-1, *shape))

    def select(self, rows: Ints) -> Self:
        return type(self)(self.trainer, len(rows))

    def frozen(self) -> Networks:
        return self.trainer.greedy(self.count)

    def action_values(self, row: int, observations: Floats) -> Floats:
        return self.trainer.online.q(observations) / self.trainer.settings.reward_scale

    def explain(
        self, row: int, observation: Floats, along: int | None, memory: Floats | None = None
    ) -> Diagram:
        q = self.action_values(row, observation[:, None])[:, 0]
        return replace(self.trainer.greedy(1).explain(0, observation, along), action_values=q)


def architecture_of(settings: DqnOptions, task: Task) -> Architecture:
    network = NetworkSettings(hidden=settings.hidden, activation="relu")
    return Architecture.of(network, len(task.inputs), in_steps(task.actions, settings.steps))

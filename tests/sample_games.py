"""Small games that need parts in their actions, a memory, or a shaped fitness."""

import numpy as np

from swiftroll import Axis, Choice, Game, Input, Outcome, PlainGame, TeamGame


class Dock(PlainGame):
    """Steer to a buoy, and sound the horn only when it is to the right."""

    actions = (Axis("steer"), Axis("throttle", 0, 2), Choice("horn", ("quiet", "sound")))
    inputs = (Input("buoy ahead"),)

    def start(self):
        self.gap = self.uniform(-1, 1)
        self.side = 1 if self.gap > 0 else 0

    def observe(self):
        return (self.gap,)

    def step(self, action):
        steer, throttle, horn = action
        bonus = 0.1 if horn == (self.gap > 0) else 0.0
        self.gap -= 0.1 * steer * throttle
        self.over = self.frame == 30 or abs(self.gap) > 2
        return 1 - abs(self.gap) + bonus


class ArrayDock(Game):
    actions, inputs, per_player = Dock.actions, Dock.inputs, ("gap",)

    def __init__(self, rules, players, seeds):
        super().__init__(rules, players, seeds)
        gaps = [-1 + 2 * np.random.default_rng(seed).random() for seed in seeds]
        self.gap = np.tile(gaps, (players, 1))

    def observe(self, observations):
        observations[0] = self.gap

    def step(self, actions):
        steer, throttle, horn = actions
        bonus = 0.1 * (horn == (self.gap > 0))
        self.gap = self.gap - 0.1 * steer * throttle
        return Outcome((self.frame == 30) | (abs(self.gap) > 2), 1 - abs(self.gap) + bonus)


class Cue(PlainGame):
    """A cue shows in the first frame. Six frames later, name it. Guessing scores a half."""

    actions = ("left", "right")
    inputs = (Input("cue"), Input("asked", 0, 1))

    def start(self):
        self.cue = self.randint(0, 1)

    def observe(self):
        return 2 * self.cue - 1 if self.frame == 0 else 0, 1 if self.frame == 6 else 0

    def step(self, action):
        self.over = self.frame == 7
        return 1 if self.over and action == self.cue else 0


class Relay(TeamGame):
    """Three runners decide now and then, drop out, and are replaced."""

    actions = (Axis("pace", 0, 1), Axis("lean"))
    inputs = (Input("place"), Input("wind"))

    @classmethod
    def team_size(cls, rules):
        return 3

    def start(self):
        self.places, self.wind = [0.0, 0.1, 0.2], 0.0

    def observe(self, player):
        return self.places[player], self.wind

    def step(self, actions):
        self.wind = self.uniform(-1, 1)
        for player in range(3):
            if self.deciding[player]:
                pace, lean = actions[player]
                self.places[player] += 0.1 * pace * (1 + lean * self.wind)
                self.rewards[player] = pace * lean
            self.deciding[player] = self.random() < 0.5
            if self.places[player] > 1:
                self.places[player], self.replaced[player] = 0.0, True
                self.out[player] |= self.random() < 0.4
        self.over = self.frame == 150

    def fitness(self, player):
        return self.places[player]

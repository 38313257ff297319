import numpy as np

from swiftroll import Game, Input, Outcome, Scene

DROP = 40  # frames that an apple takes to fall


class Catch(Game):
    actions = ("left", "stay", "right")
    inputs = (Input("apple ahead"), Input("apple height", 0, 1))
    per_player = ("x",)

    def __init__(self, rules, players, seeds):
        super().__init__(rules, players, seeds)
        self.x = np.full((players, len(seeds)), 0.5)
        self.apples = np.array([np.random.default_rng(seed).random(500) for seed in seeds]).T

    def apple(self, frame):
        return self.apples[frame // DROP % len(self.apples)]

    def observe(self, senses):
        senses[0] = self.apple(self.frame) - self.x
        senses[1] = 1 - self.frame % DROP / DROP

    def step(self, actions):
        self.x += 0.03 * (actions - 1)
        missed = abs(self.apple(self.frame - 1) - self.x) > 0.06
        return Outcome(died=missed & (self.frame % DROP == 0))


class CatchScene(Scene):
    size = (400, 400)

    def draw(self, canvas, game, view):
        canvas.fill((33, 39, 53))
        x = game.apple(game.frame)[view.course]
        canvas.circle(400 * x, 370 * (game.frame % DROP) / DROP, 8, (226, 88, 106))
        canvas.players(400 * game.x[:, view.course], 370, radius=16)

    def action(self, controls):
        return 1 + ("right" in controls.held) - ("left" in controls.held)

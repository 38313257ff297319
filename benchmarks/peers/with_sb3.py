"""Stable-Baselines3's DQN with the settings of RL Baselines3 Zoo, until it reaches a score.

Only its learning is timed. It is tried often, and pays nothing for being tried.
"""

import json
import sys
import time

import gymnasium
import numpy as np
import torch
from stable_baselines3 import DQN
from stable_baselines3.common.callbacks import BaseCallback

ZOO_STEPS = 100_000
ZOO_SETTINGS = {
    "learning_rate": 6.3e-4,
    "batch_size": 128,
    "buffer_size": 50_000,
    "learning_starts": 0,
    "gamma": 0.99,
    "target_update_interval": 250,
    "train_freq": 4,
    "gradient_steps": -1,
    "exploration_fraction": 0.12,
    "exploration_final_eps": 0.1,
    "policy_kwargs": {"net_arch": [256, 256]},
}
"""The same for Acrobot and LunarLander."""
TRY_EVERY = 2500
GLANCE, TEST = range(10_000, 10_006), range(20_000, 20_100)


def mean_score(model: DQN, task: str, courses: range) -> float:
    envs = [gymnasium.make(task) for _ in courses]
    going = {env: env.reset(seed=course)[0] for env, course in zip(envs, courses, strict=True)}
    total = 0.0
    while going:
        actions, _ = model.predict(np.array(list(going.values())), deterministic=True)
        for env, action in zip(list(going), actions, strict=True):
            going[env], reward, terminated, truncated, _ = env.step(action)
            total += float(reward)
            if terminated or truncated:
                del going[env]
    return total / len(courses)


class Race(BaseCallback):
    def __init__(self, task: str, target: float, limit: float) -> None:
        super().__init__()
        self.task, self.target, self.limit = task, target, limit
        self.seconds, self.reached = 0.0, False
        self.resumed = time.process_time()

    def _on_step(self) -> bool:
        if self.num_timesteps % TRY_EVERY:
            return True
        self.seconds += time.process_time() - self.resumed
        self.reached = all(
            mean_score(self.model, self.task, courses) >= self.target for courses in (GLANCE, TEST)
        )
        self.resumed = time.process_time()
        return not self.reached and self.seconds < self.limit


def main(task: str, target: str, limit: str, seed: str) -> None:
    torch.set_num_threads(1)
    model = DQN("MlpPolicy", task, seed=int(seed), device="cpu", **ZOO_SETTINGS)
    race = Race(task, float(target), float(limit))
    model.learn(ZOO_STEPS, race)
    print(json.dumps([race.reached, race.seconds, model.num_timesteps]))


if __name__ == "__main__":
    main(*sys.argv[1:])

"""DQN's settings."""

from swiftroll.engine.settings import Settings, chance, setting


class DqnOptions(Settings):
    hidden: tuple[int, ...] = setting(
        (64, 64), "ReLU neurons in each hidden layer of the Q-network.", 1, 1024, restart=True
    )
    learning_rate: float = setting(
        0.001, "About how far Adam moves each weight in an update.", 0, 1, slider=(0, 0.005)
    )
    discount: float = chance(0.99, "γ: what a reward is worth if it comes one decision later.")
    exploration: float = chance(1.0, "ε: the chance of a random action, at first.")
    exploration_half_life: float = setting(
        2000.0, "ε halves after this many updates.", 1, 1e9, slider=(100, 20_000)
    )
    exploration_floor: float = chance(0.05, "ε decays no further than this.", slider=(0, 0.2))
    batch_size: int = setting(
        64, "Transitions that each update draws from the buffer.", 1, 4096, slider=(8, 512)
    )
    train_every: float = setting(
        2.0,
        "New transitions for each update. Fewer learn more from a slow game.",
        0.1,
        1e6,
        slider=(1, 64),
    )
    target_every: int = setting(
        100,
        "The target network catches up after this many updates. 1 is as good as having none.",
        1,
        1_000_000,
        slider=(1, 2000),
    )
    double: bool = setting(
        True,
        "Double Q-learning: one network picks the next action and the other values it, so that "
        "lucky errors do not pile up.",
    )
    buffer_size: int = setting(
        50_000,
        "Transitions that the replay buffer holds, or as many as fit in 8 MB.",
        1,
        1_000_000,
        restart=True,
    )
    reward_scale: float = setting(
        1.0,
        "Rewards are multiplied by this. Networks learn values from 1 to 100 best.",
        1e-6,
        1e6,
        restart=True,
    )
    initial_value: float = setting(
        0.0, "What every action is taken to be worth at first.", -1e6, 1e6, restart=True
    )
    steps: int = setting(
        5, "How many evenly spaced values each continuous action is cut into.", 2, 100, restart=True
    )

"""NEAT's settings."""

from swiftroll.engine.policies.graph import MAX_HIDDEN
from swiftroll.engine.settings import Settings, chance, setting


class NeatOptions(Settings):
    add_neuron: float = chance(
        0.1,
        "The chance that a child gains a neuron, in the middle of one of its links. NEAT grows "
        "its own hidden neurons, so network.hidden does not apply.",
        slider=(0, 0.5),
    )
    add_link: float = chance(0.4, "The chance that a child gains a link between two nodes.")
    add_loop: float = chance(
        0.2, "With network.recurrent, the chance that it gains a link that reads a neuron's past."
    )
    remove_link: float = chance(0.05, "The chance that it loses a link.", slider=(0, 0.5))
    max_neurons: int = setting(
        16, "A network with this many hidden neurons gains no more.", 0, MAX_HIDDEN, slider=(0, 40)
    )
    mutation_chance: float = chance(0.8, "The chance that a child's weights are mutated at all.")
    weights_mutated: float = chance(0.25, "The share of a mutated child's weights that change.")
    mutation_size: float = setting(
        1.0,
        "The standard deviation of the change to a weight, as a multiple of network.init_scale.",
        0,
        100,
        slider=(0, 3),
    )
    crossover_chance: float = chance(0.75, "The chance that a child has two parents and not one.")
    parents: float = chance(0.2, "The best share of each species, who alone have children.")
    species: int = setting(
        8,
        "How many species to aim for. The distance that parts two species follows from it.",
        1,
        1000,
        slider=(1, 24),
    )
    weight_distance: float = setting(
        1.2,
        "The distance between two genomes is the number of links that only one has, plus this "
        "times the mean difference between the weights of the rest, in units of "
        "network.init_scale.",
        0,
        100,
        slider=(0, 10),
    )
    patience: int = setting(
        15,
        "A species that sets no new best score for this many generations dies out, unless it is "
        "one of the two best.",
        1,
        1_000_000,
        slider=(2, 60),
    )

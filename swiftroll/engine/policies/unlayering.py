"""A layered network as the graph that it also is."""

import numpy as np

from swiftroll.engine.network import Networks
from swiftroll.engine.policies.graph import MAX_HIDDEN, Graph, Graphs, GraphShape, Links
from swiftroll.engine.policy import Policy


def graph_of(policy: Policy) -> Graph:
    """The first player. Raises ValueError, with words that follow a trainer's name."""
    if isinstance(policy, Graphs) and policy.kind == Graphs.kind:
        return policy.graphs[0]
    if not (isinstance(policy, Networks) and policy.kind == Networks.kind):
        raise ValueError(f"trains networks, and its policy is a {policy.kind}")
    layered = policy.architecture
    inputs, *hidden, outputs = layered.sizes
    if sum(hidden) > MAX_HIDDEN:
        raise ValueError(f"takes {MAX_HIDDEN} hidden neurons at most, and it has {sum(hidden):,}")
    form = layered.activation, layered.readout, layered.parts, layered.recurrent
    biases = np.concatenate([layer[0, :, -1] for layer in layered.layers(policy.weights)])
    wiring = policy.explain(0, np.zeros(inputs, np.float32), None)
    links, loops = (
        Links(wiring.sources[chosen], wiring.targets[chosen], wiring.weights[chosen])
        for chosen in (~wiring.delayed, wiring.delayed)
    )
    return Graph(GraphShape(inputs, outputs, *form), biases, *links, loops)

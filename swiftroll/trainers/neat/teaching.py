"""A child's birth, as the window shows it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from swiftroll.engine.policies.graph import GraphShape
from swiftroll.engine.teaching import Birth, Growth

from .genome import BIAS, Genome, Link, depths, past


class Mating(NamedTuple):
    """How a child was made, up to its mutations."""

    parents: list[int]
    breeders: list[int]
    """The best of its species, among whom the parents were drawn."""
    first_parent: Genome
    crossed: Genome


def birth_of(mating: Mating, parents: Sequence[Genome], child: Genome, shape: GraphShape) -> Birth:
    links = list(mating.first_parent | child)
    crossed, born, *genomes = (
        np.array([genome.get(link, math.nan) for link in links])
        for genome in (mating.crossed, child, *parents)
    )
    return Birth(
        parents=mating.parents,
        candidates=[mating.breeders] * len(parents),
        genomes=genomes,
        from_second=(crossed != genomes[0]) & ~np.isnan(crossed),
        crossed=crossed,
        child=born,
        gene_name=lambda gene: _name(links[gene]),
        growth=Growth(links, depths(child, shape)),
    )


def _name(link: Link) -> str:
    source, target = link
    if source == BIAS:
        return f"bias {target + 1}"
    return f"{'link' if source > BIAS else 'loop'} {max(source, past(source)) + 1}–{target + 1}"

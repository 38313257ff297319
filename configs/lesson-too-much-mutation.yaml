# When every gene mutates, children inherit nothing.
# Look for: a median that stays on the floor, and children in every colour but their parents'.
# Then lower "Genes mutated" in Tune to 4 %.
game: rapidroll

ga:
  mutation_chance: 100%
  genes_mutated: 100%
  mutation_range: 6

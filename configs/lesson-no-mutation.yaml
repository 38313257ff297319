# Without mutation, nobody ever gets better than the best founder.
# Look for: flat curves, and one colour taking over Families.
# Then raise "Mutation chance" in Tune, and learning starts.
game: dino

ga:
  # Dino's children are clones, so mutation is their only source of anything new.
  mutation_chance: 0

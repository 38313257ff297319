# Six players try too few ideas in a generation.
# Look for: long flat stretches, and a rare lucky jump.
# Then raise "Population" in Tune.
game: rapidroll
population: 6

ga:
  keep_best: 2
  keep_worst: 0

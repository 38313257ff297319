lesson:
  title: A tiny population
  order: 70
  question: How many ideas does a generation need to try?
  steps:
    - >-
      Six players try too few ideas. There are long flat stretches, and a rare lucky jump.
    - >-
      The control has 250 players. Raise "Population".
  slider: population
  control: {population: 250}
  control_name: 250 players
  curve: unseen
  generations: 10

game: rapidroll
max_frames: 3000
population: 6

ga:
  keep_best: 2
  keep_worst: 0

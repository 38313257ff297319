lesson:
  title: Crossover
  order: 30
  question: Can a child be better than both its parents, with no mutation?
  steps:
    - >-
      Mutation is off, so every gene here was in generation 1. Yet the curve climbs past the best
      founder.
    - >-
      Press E, and step to Cross: each gene comes from one parent or the other. Up and Down show
      other children.
    - >-
      The control's children are clones, and it stays where it began. Set "Crossover chance" to 0,
      and press R to start again.
  slider: ga.crossover_chance
  control: {ga.crossover_chance: 0}
  control_name: no crossover
  curve: unseen
  generations: 8

game: rapidroll
max_frames: 3000

ga:
  mutation_chance: 0

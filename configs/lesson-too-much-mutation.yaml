lesson:
  title: Too much mutation
  order: 60
  question: If some mutation helps, does more help more?
  steps:
    - >-
      Every gene of every child changes, so children inherit nothing. The median stays on the
      floor, and no child has its parents' colour.
    - >-
      Press E, and step to Mutate, to see what is left of a child's genes.
    - >-
      Lower "Genes mutated" to 4 %, as the control has it.
  slider: ga.genes_mutated
  control: {ga.genes_mutated: 0.04}
  control_name: 4 % mutated
  curve: median
  generations: 10

game: rapidroll
max_frames: 3000

ga:
  mutation_chance: 100%
  genes_mutated: 100%

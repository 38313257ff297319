lesson:
  title: No mutation
  order: 50
  question: Where does anything new come from?
  steps:
    - >-
      Dino's children are clones, and here they never mutate. The curves go flat at the best
      founder, while the control's climbs.
    - >-
      Look at Families: one colour takes over. Selection can only choose among what is there.
    - >-
      Raise "Mutation chance", and learning starts.
  slider: ga.mutation_chance
  control: {ga.mutation_chance: 1}
  control_name: with mutation
  curve: unseen
  generations: 10

game: dino
max_frames: 3000

ga:
  # Dino's children are clones, so mutation is their only source of anything new.
  mutation_chance: 0

lesson:
  title: A Q-update
  order: 40
  question: How can a walker learn the way from nothing but a cost for each step?
  steps:
    - >-
      Each square shows what the walker expects to earn from there. All begin at 0, which is too
      hopeful, so untried moves look best.
    - >-
      Press E, and then the full stop again and again. Each step moves one value towards the
      reward plus the best value of the next square.
    - >-
      Press Esc and 3. Values spread back from the flag until the arrows find the 13 steps along
      the edge. Explorers still fall, so "median" stays under "unseen".
    - >-
      The control has a learning rate of 0, and never changes its table. Move "Learning rate", and
      press R to start again.
  slider: qlearning.learning_rate
  control: {qlearning.learning_rate: 0}
  control_name: no learning
  curve: unseen
  generations: 18

game: cliff

lesson:
  title: No exploration
  order: 110
  question: Can you learn without ever trying what looks worse?
  steps:
    - >-
      These squads never explore. They repeat the first thing that they tried, and never hit. In
      the Brain, most of the table stays grey: untouched.
    - >-
      The control explores at first, and hits. Raise "Exploration" to 100 %, and the next round
      learns.
  slider: qlearning.exploration
  control: {qlearning.exploration: 1}
  control_name: exploring
  curve: median
  generations: 4

game: towerdefense
max_frames: 4000

rules:
  gunner: idle

qlearning:
  exploration: 0
  # Missing for ever is worth -10, so an untried action looks worse than any that has been tried.
  # From the usual 0, each miss makes the others look better, and squads learn without exploring.
  initial_value: -12
  shared: true
  # For when exploration is raised: slow enough a decay to try every action at every speed.
  exploration_half_life: 600

lesson:
  title: A reward that backfires
  order: 100
  question: What does a learner do if you pay it for staying safe?
  steps:
    - >-
      To keep them from the cliff, these walkers are paid 1 for each safe step. The score still
      asks for the shortest way to the flag.
    - >-
      The values grow, and the arrows go round in circles. The flag would end the pay, so nobody
      goes there. They have learned just what was paid for.
    - >-
      The control is charged 1 for a step, and finds the flag. Move "Step reward" to -1.
  slider: rules.step_reward
  control: {rules.step_reward: -1}
  control_name: a step costs 1
  curve: unseen
  generations: 18

game: cliff

rules:
  step_reward: 1
qlearning:
  discount: 0.95

lesson:
  title: A new law
  order: 120
  question: What happens to a learner when the world changes?
  steps:
    - >-
      A hidden law says at which speed a squad's shots hit. Here it is fast, and the squads soon
      know it.
    - >-
      In round 4, at the mark on the chart, the law changes. The hits collapse, and then come back
      as the table unlearns and learns.
    - >-
      The control stops learning at the mark, and never recovers. Move "Steady speed", and the
      squads follow again.
  slider: rules.steady_speed
  control: {change: rules.steady_speed=0.7 qlearning.learning_rate=0}
  control_name: stops learning
  curve: median
  generations: 10

game: towerdefense
population: 3

# Short rounds, so that the collapse and the recovery each take a few.
max_frames: 1500

rules:
  gunner: idle
  steady_speed: 1.5
  aim_error: 6

qlearning:
  shared: true
  learning_rate: 0.4
  discount: 0.8
  exploration_half_life: 15
  exploration_floor: 0.05

change_at: 4
change: rules.steady_speed=0.7

# Rapid Roll with the original SwiftRoll's choices, which hardly learn.
# The game and the breeding are the same as in rapidroll.yaml.
game: rapidroll

# With one course per generation, luck picks the parents as often as skill does.
courses: 1

rules:
  # Paddles in fixed slots: the network has to work out which one is below the ball.
  senses: classic

network:
  activation: sigmoid
  # First weights are drawn evenly from -3 to 3.
  init: uniform
  init_scale: 3

# Squads that never explore repeat the first thing that they tried, and never hit.
# Look for: a table that stays mostly untouched, and a hit rate of zero.
# Then raise "Exploration" in Tune to 100 %, and the next round learns.
game: towerdefense

rules:
  gunner: idle

qlearning:
  exploration: 0
  # Missing for ever is worth -10, so an untried action looks worse than any that has been tried.
  # From the usual 0, each miss makes the others look better, and squads learn without exploring.
  initial_value: -12
  shared: true
  # For when exploration is raised: slow enough a decay to try every action at every speed.
  exploration_half_life: 300

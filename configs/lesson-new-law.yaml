# The hidden law changes in round 3, and the squads have to unlearn what they knew.
# Look for: fast squads that hit, a collapse at the mark on the chart, and then slow squads that hit.
# Then move "Steady speed" in Tune, and they follow.
game: towerdefense

rules:
  gunner: idle
  steady_speed: 1.3
  aim_error: 3

change_at: 3
change: rules.steady_speed=0.3

# The gunner evolves against the squads, and they against it.
# The window shows the squads. `--set side=gunner` shows the gunner's population instead.
game: siege

rules:
  duel: true
  gunner: leading

rival_population: 40
courses: 2

# The gunner's aim needs finer steps than the squads' habits do.
ga:
  mutation_range: 2.5

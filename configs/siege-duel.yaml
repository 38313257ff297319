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
  keep_best: 3
  tournament_size: 8
  mutations: [add]
  genes_mutated: 0.15
  mutation_range: 2.5

# Siege. Save this file while the window is open, and your changes apply from the next
# generation. A key left out takes its default. Chances are fractions (0.75) or percentages
# (75%).

# The game to learn. `swiftroll list` names them.
game: siege

# The learning algorithm. Each has its own section below.
trainer: ga

# The same seed and settings give exactly the same run.
seed: 1

# How many players learn at once. Left unset, it suits the trainer and the command.
# population: 120

# Courses that each player faces per generation. More leave less to luck, and take longer. A
# range such as [2, 12] rises as the scores near the ceiling, or stop improving. Left unset, it
# suits the trainer and the command.
# courses: 1

# A player still going after this many frames is stopped.
max_frames: 21000

# New courses in every generation. Without them, players learn their courses by heart.
fresh_courses: true

# How many of each generation's best are tested for the title of champion.
challengers: 2

# Courses that they are tested on. Nobody ever trains on these.
unseen_courses: 16

# In a game of two unlike sides, the one to show. Empty is the first.
side: ""

# The other side's learning algorithm. Empty is the same as `trainer`.
rival_trainer: ""

# The other side's players. 0 is as many as `population`.
rival_population: 0

# Planned edits, under the generation from which each applies: a curriculum. For example {10:
# {max_frames: 500}, 20: {max_frames: 2000, population: 100}}.
schedule: {}

# The generation from which `change` applies. 0 is never.
change_at: 0

# One planned edit: KEY=VALUE pairs, with spaces between them.
change: ""

# Compile the game where that is possible. The results are the same either way.
compile: true

# An OGG, MP3 or WAV file for the window to play in place of its own.
music: ""

rules:
  # Enemies in a wave. Every four make a squad.
  enemies: 12

  # Ticks between the gun's shots. There are 100 a second.
  reload: 30

  # The automatic gunner misaims by up to this many degrees.
  gunner_scatter: 2

  # The round is lost when this is used up.
  tower_health: 2500

  # What each hit takes from it.
  damage: 2

  # A squad runs away when it is down to this many.
  flee_at: 1

  # A bigger tower is easier to hit.
  tower_radius: 25

  # So is a bigger enemy.
  enemy_radius: 10

  # Pixels a tick for the gun's bullets.
  bullet_speed: 4

  # Pixels a tick for the squads' shots.
  shot_speed: 3

  # The most that a follower moves in a tick.
  follow_speed: 3.75

  # Pixels a tick for an enemy that runs away.
  flee_speed: 2

  # Who the squads face. direct: fires at where they are. leading: at where they will be.
  # sweeping: turns steadily, and fires twice as often. manual: you, and in training a model of
  # how you shoot. Left unset, it suits the trainer and the command.
  # gunner: leading

  # The gunner is a learner too, and the two sides evolve together.
  duel: false

  # The squads withdraw after this long.
  wave_ticks: 1500

  # Pixels of aim that a squad loses for each unit of speed.
  motion_blur: 66

  # Pixels of aim that it loses for a while when it turns, starts or stops.
  swerve_blur: 110

  # The number to announce. A person's game sets it.
  wave: 0

  # What earlier waves did. A person's game sets it.
  damage_taken: 0

  # The model of you: ticks from one shot to the next. 0 has never fired.
  your_pace: 0

  # How far ahead it aims: 0 is direct, and 1 leading.
  your_lead: 0.5

  # It misaims by up to this many degrees.
  your_scatter: 4

  # Unless this is 0, it does not aim, and turns this many degrees a shot.
  your_sweep: 0

  # Its bullets are this many times as fast.
  your_bullets: 1

network:
  # Neurons in each hidden layer. [] is no hidden layer.
  hidden: []

  # The curve that each hidden neuron puts its sum through. hardtanh cuts it off at -1 and 1,
  # which is far quicker than tanh.
  activation: hardtanh

  # How outputs become an action. argmax: one output per action, and the largest wins. thirds:
  # one sigmoid output, cut at 0.33 and 0.66. keys: one output per key, held while its sigmoid
  # is above 0.5.
  readout: argmax

  # Give the network a memory: its first layer also reads its own values from the decision
  # before. NEAT grows such loops one by one.
  recurrent: false

  # The distribution that the first generation's weights come from.
  init: normal

  # Its standard deviation (normal) or half-width (uniform).
  init_scale: 1

# Used by `trainer: ga`, genetic algorithm.
ga:
  # The best players pass into the next generation unchanged. Left unset, it suits the trainer
  # and the command.
  # keep_best: 3

  # So do this many of the worst, to keep unlike genes around.
  keep_worst: 0

  # The chance that a child has two parents and not one, unless crossover is none.
  crossover_chance: 0.75

  # The chance that a child is mutated at all.
  mutation_chance: 1

  # The share of a mutated child's genes that change. Too many, and skill is lost. Left unset,
  # it suits the trainer and the command.
  # genes_mutated: 0.15

  # A mutation's random value lies between minus this and plus this. Left unset, it suits the
  # trainer and the command.
  # mutation_range: 8

  # Who the parents are. kept: the players kept above, with equal shares of the children.
  # tournament: for each child, the best of a few players drawn at random.
  selection: tournament

  # Players per tournament. More is harsher on the weak. Left unset, it suits the trainer and
  # the command.
  # tournament_size: 8

  # How two parents mix. uniform: each gene from either. one_point: one's genes up to a random
  # cut, then the other's. none: every child is a clone.
  crossover: uniform

  # What a mutation does with its random value. Each gene draws one of these. Left unset, it
  # suits the trainer and the command.
  # mutations: [add]

# Used by `trainer: cmaes`, CMA-ES.
cmaes:
  # The first generation's standard deviation around weights of zero, or a champion's, as a
  # multiple of network.init_scale. From then on CMA-ES adapts it.
  step_size: 1

  # full: learn how weights should vary together, at a cost that grows with the square of their
  # number. diagonal: learn only how far each should vary. auto: full if that is quick.
  covariance: auto

  # Start the search afresh once this many generations have done no better than as many before
  # them: it has settled on a hill that may not be the highest. 0 is never.
  patience: 0

# Used by `trainer: dqn`, DQN.
dqn:
  # ReLU neurons in each hidden layer of the Q-network.
  hidden: [64, 64]

  # About how far Adam moves each weight in an update.
  learning_rate: 0.001

  # gamma: what a reward is worth if it comes one decision later.
  discount: 0.9

  # epsilon: the chance of a random action, at first.
  exploration: 1

  # epsilon halves after this many updates.
  exploration_half_life: 2000

  # epsilon decays no further than this.
  exploration_floor: 0.05

  # Transitions that each update draws from the buffer.
  batch_size: 64

  # New transitions for each update. Fewer learn more from a slow game.
  train_every: 16

  # The target network catches up after this many updates. 1 is as good as having none.
  target_every: 100

  # Double Q-learning: one network picks the next action and the other values it, so that lucky
  # errors do not pile up.
  double: true

  # Transitions that the replay buffer holds, or as many as fit in 8 MB.
  buffer_size: 50000

  # Rewards are multiplied by this. Networks learn values from 1 to 100 best.
  reward_scale: 0.1

  # What every action is taken to be worth at first.
  initial_value: 0

  # How many evenly spaced values each continuous action is cut into.
  steps: 5

# Used by `trainer: neat`, NEAT.
neat:
  # The chance that a child gains a neuron, in the middle of one of its links. NEAT grows its
  # own hidden neurons, so network.hidden does not apply.
  add_neuron: 0.1

  # The chance that a child gains a link between two nodes.
  add_link: 0.4

  # With network.recurrent, the chance that it gains a link that reads a neuron's past.
  add_loop: 0.2

  # The chance that it loses a link.
  remove_link: 0.05

  # A network with this many hidden neurons gains no more.
  max_neurons: 16

  # The chance that a child's weights are mutated at all.
  mutation_chance: 0.8

  # The share of a mutated child's weights that change.
  weights_mutated: 0.25

  # The standard deviation of the change to a weight, as a multiple of network.init_scale.
  mutation_size: 1

  # The chance that a child has two parents and not one.
  crossover_chance: 0.75

  # The best share of each species, who alone have children.
  parents: 0.2

  # How many species to aim for. The distance that parts two species follows from it.
  species: 8

  # The distance between two genomes is the number of links that only one has, plus this times
  # the mean difference between the weights of the rest, in units of network.init_scale.
  weight_distance: 1.2

  # A species that sets no new best score for this many generations dies out, unless it is one
  # of the two best.
  patience: 15

# Used by `trainer: qlearning`, Q-learning.
qlearning:
  # alpha: how far a value moves towards each new experience. 0 learns nothing.
  learning_rate: 0.1

  # epsilon: the chance of a random action, at first. Changing it starts its decay afresh.
  exploration: 0.3

  # gamma: what a reward is worth if it comes one decision later.
  discount: 0.9

  # epsilon halves after this many updates of a table.
  exploration_half_life: 2000

  # epsilon decays no further than this.
  exploration_floor: 0.1

  # What an untried action is taken to be worth. A high guess gets everything tried.
  initial_value: 0

  # How many levels of each input are told apart: one number for all, or one for each. 1 leaves
  # an input out, and [] chooses for you.
  bins: [3, 5, 1, 2, 3, 2, 2, 1]

  # How many evenly spaced values each continuous action is cut into.
  steps: 5

  # All players fill one table. Otherwise each has its own.
  shared: true

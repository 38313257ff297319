lesson:
  title: Selection
  order: 20
  question: Is mutation enough, if anyone may be a parent?
  steps:
    - >-
      Nobody is taught. Each generation plays, and the better players have more of the children.
      Watch the herd last longer.
    - >-
      Press E, and step to Choose with the Right key: a parent is the fittest of eight drawn at
      random. Esc goes back.
    - >-
      In the control a tournament has one player, so parents are chosen blindly, and its curve
      stays down. Lower "Tournament size" to 1, and skill drains away.
  slider: ga.tournament_size
  control: {ga.tournament_size: 1}
  control_name: no selection
  curve: median
  generations: 10

game: dino
max_frames: 2000

ga:
  keep_best: 0

lesson:
  title: What a network does
  order: 10
  question: How do nine numbers become a move?
  steps:
    - >-
      Press P to pause. The Brain shows the ringed ball: its inputs on the left, its move on the
      right. Each neuron adds up what its links bring. The bright paths decide this move.
    - >-
      Press P to go on, and wait for generation 4. Then click "paddle 1 x" in the Brain: a twin
      without that input races it. Esc ends the race.
    - >-
      The control has no hidden neurons, so its move is one weighted sum. Open Build, take both
      layers away, and train it to see for yourself.
  slider: network.hidden
  control: {network.hidden: []}
  control_name: no hidden neurons
  curve: unseen
  generations: 8

game: rapidroll
max_frames: 3000

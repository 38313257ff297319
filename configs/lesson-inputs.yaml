lesson:
  title: Inputs matter
  order: 80
  question: Why is the same game hard or easy, with the same nine facts?
  steps:
    - >-
      These players get classic inputs: paddles in fixed slots. Watch the numbers on the paddles:
      the one under the ball is now 1, now 2, now 3. They hardly learn.
    - >-
      The control gets relative inputs: paddle 1 is always the next one, seen from the ball, and
      what matters most is loudest.
    - >-
      Press Z to pin this curve. Set "Senses" to even, which is relative with nothing louder than
      the rest, and press Enter. Then try relative.
  slider: rules.senses
  control: {rules.senses: relative}
  control_name: relative inputs
  curve: unseen
  generations: 8

game: rapidroll
max_frames: 3000

rules:
  senses: classic

lesson:
  title: Overfitting
  order: 90
  question: Has a player with a high score learned the game?
  steps:
    - >-
      Every generation plays the very same course. Watch "best" climb.
    - >-
      "Unseen" is that same player on other courses, and it stays down. It has learned the course
      by heart, and not the game.
    - >-
      In the control every course is new, and its best is no better than it really is. Set "Fresh
      courses" to yes, and see "best" fall.
  slider: fresh_courses
  control: {fresh_courses: true, courses: 8}
  control_name: fresh courses
  curve: best
  generations: 14

game: rapidroll
courses: 1
fresh_courses: false
max_frames: 3000

# "unseen" is then the score of the very player that "best" is.
challengers: 1

rules:
  senses: classic

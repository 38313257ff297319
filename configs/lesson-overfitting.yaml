# Players that train on one fixed course learn that course, and not the game.
# Look for: "best" at the ceiling while "unseen" stays well below it.
# Then set "Fresh courses" to yes and raise "Courses" in Tune, and the gap closes.
game: rapidroll
courses: 1
fresh_courses: false

# A short course is soon learned by heart.
max_frames: 600

# "unseen" is then the score of the very player that "best" is.
challengers: 1

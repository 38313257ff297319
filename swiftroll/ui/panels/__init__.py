"""One file per part of the window. They draw what games and trainers declare."""

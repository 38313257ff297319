"""A run: generations of training, the choice of a champion, and the replay of a record."""

"""Finds the usual mistakes in a game or trainer, by playing it, and says where they are."""

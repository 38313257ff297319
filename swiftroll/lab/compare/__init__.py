"""Comparisons: several arms, each trained from several seeds on one budget of game steps."""

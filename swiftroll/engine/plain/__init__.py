"""Games written as ordinary Python for one player, and how a whole population plays them."""

"""Tools beside the sandbox: starting and checking a game of your own, and comparisons."""

"""The built-in trainers, one algorithm a file."""

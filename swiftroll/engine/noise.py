"""Random numbers that are a function of a key, and so the same whatever else has been drawn."""

# The constants of the SplitMix64 generator.
STRIDE = 0x9E3779B97F4A7C15
ROUNDS = ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB))


def scramble(key: int, draw: int) -> int:
    """A new key: the `draw`-th number in this key's own sequence, as 64 bits with a sign."""
    mixed = (key + draw * STRIDE) % 2**64
    for shift, factor in ROUNDS:
        mixed = (mixed ^ mixed >> shift) * factor % 2**64
    return mixed - (mixed >> 63 << 64)


def uniform(key: int, draw: int) -> float:
    """The same, as a number from 0 to 1."""
    return scramble(key, draw) % 2**64 * 2.0**-64


def key_of(course: int, number: int) -> int:
    """One of a course's unrelated keys."""
    return scramble(scramble(course, 1) + number, 1)

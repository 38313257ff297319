"""Compiles a plain game with numba, so that it gives exactly what Python gives, or not at all.

numba alone would not: it wraps whole numbers round, reads past the ends of arrays, and has its own
idea of some arithmetic. So the game's methods are first rewritten, with a check on each of those.

    kinds        what a value can be, worked out from started games and from the code
    translator   Python in, checked Python out: `statements`, `expressions`, `calls`, `sequences`
    program      the translation of one game, with the loop over players, compiled
    heap         worlds as rows of numbers, and back again
    runtime      the checks themselves

A failed check raises. The worlds then become Python objects again, and Python has the last word.
"""

"""Compiles a plain game with numba, so that it gives exactly what Python gives, or not at all.

numba alone would not: it wraps whole numbers round, reads past the ends of arrays, and has its own
idea of some arithmetic. So the game's methods are first rewritten, with a check on each of those.

    kinds        what a value can be, worked out from started games and from the code
    translator   Python in, checked Python out. It rests on `statements`, `calls`, `sequences`,
                 `expressions`, `arithmetic`, `values` and `function`
    program      the translation of one game, inside the loop over players that `kernel` holds
    heap         worlds as rows of numbers. `packing` makes them, and `reading` undoes that
    runtime      the checks themselves, as machine instructions. `vectors` has the networks'
    jit          hands all this to numba, by way of `hoisting`, and keeps the cache

A failed check raises. The worlds then become Python objects again, and Python has the last word.
"""

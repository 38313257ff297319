"""Rapid Roll on other libraries, with the same inputs and the same shape of network.

Each module runs in a process of its own, and prints one JSON value.
"""

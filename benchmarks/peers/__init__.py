"""The same work on other libraries: Rapid Roll with our inputs and network, and DQN.

Each module runs in a process of its own, and prints one JSON value.
"""

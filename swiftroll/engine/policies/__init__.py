"""The policies that are not layered networks, and the arithmetic that all policies share."""

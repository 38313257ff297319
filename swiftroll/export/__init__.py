"""A champion as a program that plays without swiftroll: a Python module, or a browser script."""

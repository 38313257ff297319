"""Shapes, text, buttons and layout. Nothing here knows of runs or games."""

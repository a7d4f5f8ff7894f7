"""Python docstrings, read from the source without importing it."""

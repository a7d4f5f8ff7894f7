"""The answer key, and what has become of its quotes in the docs."""

"""Python docstrings as documentation: where a page asks for them, or as pages of their own."""

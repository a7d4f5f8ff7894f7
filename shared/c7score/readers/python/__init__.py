"""Python source, read without importing it: its modules, and what their names refer to."""

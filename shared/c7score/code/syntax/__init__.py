"""Find the syntax errors that are certain, in code that may be a fragment."""

"""The names that a change to the code removed or renamed, and where the docs still have them."""

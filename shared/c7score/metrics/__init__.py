"""The five metrics and their weighted average, as plain functions."""

"""Run stored jobs again."""

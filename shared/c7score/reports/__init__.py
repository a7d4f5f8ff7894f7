"""Results, written for people and for programs."""

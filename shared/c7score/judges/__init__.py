"""Judges rate answers and snippets, behind one protocol."""

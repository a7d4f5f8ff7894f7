"""Question files and saved sets."""

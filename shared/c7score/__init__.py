"""Grade how well documentation snippets serve an AI coding assistant."""

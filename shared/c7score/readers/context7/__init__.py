"""The formats in which Context7 serves snippets."""

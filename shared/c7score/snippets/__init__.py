"""The Snippet model, and one reader for each format."""

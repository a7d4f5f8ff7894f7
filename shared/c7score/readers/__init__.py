"""One reader for each format. Each turns text into snippets."""

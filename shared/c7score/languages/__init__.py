"""Find a library's packages, and check examples against them. Each language has a folder."""

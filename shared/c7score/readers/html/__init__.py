"""Pages that a site generator has built."""

"""A library's real API: finding it, and checking examples against it. Nothing is ever run."""

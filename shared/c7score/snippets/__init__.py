"""The one shape that every format is read into."""

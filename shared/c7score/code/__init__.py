"""What can be told of a code block from its text alone."""

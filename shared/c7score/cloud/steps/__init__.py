"""What the state machine's functions do."""

"""What `submit`, `history` and `replay` use to talk to a deployed stack."""

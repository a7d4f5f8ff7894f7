"""Check Python examples: ty infers their types, and griffe reads what the library defines."""

"""The judge that needs no key."""

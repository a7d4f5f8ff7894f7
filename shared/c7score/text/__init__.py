"""Text handling: decoding, search terms, masking and escaping."""

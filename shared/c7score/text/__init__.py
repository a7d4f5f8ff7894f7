"""Text handling: decoding, search terms and escaping."""

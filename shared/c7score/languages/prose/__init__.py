"""What the docs say about the API outside their examples. Each language judges the claims."""

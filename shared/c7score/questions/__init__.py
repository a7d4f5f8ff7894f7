"""Questions: parsing them, and saved sets."""

"""Earlier results and git revisions, what has changed since, and the gates."""

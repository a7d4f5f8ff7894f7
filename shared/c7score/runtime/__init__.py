"""What any run needs: threads, retries, progress and safe file writes."""

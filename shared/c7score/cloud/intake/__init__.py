"""From an upload or a request to a running job."""

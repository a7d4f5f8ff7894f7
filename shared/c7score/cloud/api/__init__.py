"""The REST API: its routes, their bodies, and the statuses of their errors."""

"""The records that the service stores and passes between its functions."""

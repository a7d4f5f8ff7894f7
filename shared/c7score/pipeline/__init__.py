"""The one pipeline, which the command and the service both run."""

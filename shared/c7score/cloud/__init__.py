"""The AWS service: its records, their adapters, and the steps that its functions run."""

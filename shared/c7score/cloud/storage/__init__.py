"""Adapters for the AWS resources."""

"""Measure how well a judge agrees with labelled question and code pairs."""

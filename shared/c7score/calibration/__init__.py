"""Measure how well a judge agrees with labelled docs, or with question and code pairs."""

"""Scores for a subset of attributes."""

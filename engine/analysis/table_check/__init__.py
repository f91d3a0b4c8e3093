"""Looks a table over before any run, and says how to mend what it finds."""

"""A comparison as blocks."""

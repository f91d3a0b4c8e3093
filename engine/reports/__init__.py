"""Results turned into blocks."""

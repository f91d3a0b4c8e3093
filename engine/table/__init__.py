"""The user's inputs, as immutable values."""

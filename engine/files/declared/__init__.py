"""The formats of this field, whose files declare their columns."""

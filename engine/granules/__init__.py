"""How rows are grouped."""

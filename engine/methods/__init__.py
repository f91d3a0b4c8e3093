"""The catalogue: each method is a measure, a search, options and a citation."""

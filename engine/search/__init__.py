"""Ways to look through subsets. None knows a method's name."""

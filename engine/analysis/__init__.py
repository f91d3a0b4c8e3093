"""Running a method, and what follows from its answer."""

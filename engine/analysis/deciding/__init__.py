"""How a result decides a case that it has not seen."""

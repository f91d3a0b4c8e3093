"""Where costs and the method are set."""

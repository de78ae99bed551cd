"""Results drawn in the terminal, with rich, which only the commands that draw import."""

"""The built-in lessons. Each is a module whose function `scenes` returns it, and a line in `catalogue`."""

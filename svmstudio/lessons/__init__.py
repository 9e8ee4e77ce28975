"""The built-in lessons. Each is a function that returns its scenes, and a line in `catalogue`."""

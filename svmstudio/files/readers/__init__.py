"""Data files: each format is read into a Table, which the user's Choices then turn into a Dataset."""

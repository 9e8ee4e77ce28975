"""Data files: each format is read into a DataTable, which the user's ColumnChoices then turn into a Dataset."""

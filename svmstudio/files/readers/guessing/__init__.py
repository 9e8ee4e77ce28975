"""What a table's columns are for, guessed from their names and values by tables of rules."""

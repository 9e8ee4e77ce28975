"""Project files: the schema of each format, and the upgrades between them."""

"""Project files. Reading decodes a format's schema, upgrades it to the newest and converts that to a `Project`."""

"""Random use of the real window, with checks that must hold after any run of actions."""

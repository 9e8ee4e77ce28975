"""Solving the dual by hand with SMO: the state after some steps, and what is drawn and said of it."""

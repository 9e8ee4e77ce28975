"""Fitting one machine: solving its dual, judging the result by the KKT check, and describing the solution."""

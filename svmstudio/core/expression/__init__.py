"""Formulas as trees. One tree gives a kernel's values in floats or fractions, and its text, TeX and NumPy code."""

"""Exports of figures, tables, points and scripts."""

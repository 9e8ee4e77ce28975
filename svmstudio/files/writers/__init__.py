"""Exports: tables, scripts and worksheets, with one module for each format."""

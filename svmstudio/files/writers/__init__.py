"""Exports: tables, scripts and worksheets, one format a module."""

"""Least squares, robust fits and their diagnostics."""

"""Expressions, terms and the design matrix."""

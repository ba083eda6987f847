"""Formulas with parameters: their solver, the named curves, and what is read from a fitted curve."""

"""Figures, tables and equations out of the window."""

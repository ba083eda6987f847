"""Figures, tables and the model, to files and to the clipboard."""

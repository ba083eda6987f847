"""Example data, icons and templates."""

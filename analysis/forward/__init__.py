"""The forward search, and what is read from it."""

"""Saying how a file is to be read."""

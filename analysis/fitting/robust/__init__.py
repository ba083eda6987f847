"""Fits that a few bad rows cannot carry away."""

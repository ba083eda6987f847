"""The ranking of models."""

"""The selected model's fit."""

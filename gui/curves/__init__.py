"""A curve with parameters: choosing or typing it, and everything that is read from its fit."""

"""Everything that ForwardFit computes. Nothing here imports Qt."""

__version__ = "0.2.0"

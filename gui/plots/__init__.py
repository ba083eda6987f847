"""The plots that every view is built from."""

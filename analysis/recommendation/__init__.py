"""Which model to use, on which rows, and the verdict that says so."""

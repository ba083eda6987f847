"""Computing a formula with parameters, and fitting it."""

"""The answer, always in sight: the equation and the verdict."""

"""The search over subsets of terms. Start at `tree`."""

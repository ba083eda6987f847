"""Criteria, and the search over subsets of terms."""

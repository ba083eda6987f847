"""The library of terms."""

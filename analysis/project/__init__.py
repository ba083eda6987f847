"""The one immutable value that says what to analyse."""

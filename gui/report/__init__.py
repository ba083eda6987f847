"""The report, with the window's own plots as its figures."""

"""Tables, equations and report text."""

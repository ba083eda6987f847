"""How sure the answer is."""

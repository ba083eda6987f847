"""Opening, saving and recovering the work."""

"""Reading files into a table whose rows keep their numbers."""

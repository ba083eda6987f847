"""The table, its roles and its preparation."""

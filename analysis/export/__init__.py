"""Results in the forms that other programs and people read: tables, equations and the report."""

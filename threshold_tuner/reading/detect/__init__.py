"""Which column is what, by evidence."""

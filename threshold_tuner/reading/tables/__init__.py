"""A table in memory: its columns, and what their cells mean."""

"""Results in words and small tables, for the terminal, the pages and the report alike."""

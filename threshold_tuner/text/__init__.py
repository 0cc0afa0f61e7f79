"""Every sentence and table, for the terminal, the pages and the report alike."""

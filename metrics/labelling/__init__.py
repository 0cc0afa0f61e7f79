"""Which rows to label next, and what their labels promise."""

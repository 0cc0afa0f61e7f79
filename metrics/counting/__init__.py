"""Exact counts at any threshold, and what follows from the counts alone."""

"""Whole jobs on a dataset, as plain data. The command line, the pages and the report show it."""

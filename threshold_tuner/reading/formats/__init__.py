"""Bytes to tables and back: one file for each format, with its reader beside its writer."""

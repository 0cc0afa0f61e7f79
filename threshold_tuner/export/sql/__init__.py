"""Writing SQL that means the same on every engine."""

"""Measurements. Run each as `python -m benchmarks.NAME`; docs/figures.md holds the results."""

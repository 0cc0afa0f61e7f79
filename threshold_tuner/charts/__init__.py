"""Plotly figures, as plain specifications: validating them on every rerun would cost more than
building them, so the tests validate them instead."""

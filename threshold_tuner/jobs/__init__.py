"""Whole jobs: choosing a rule, evaluating it, checking it on other rows, comparing models."""

"""What leaves the product: the decision file, code, flagged rows and the report."""

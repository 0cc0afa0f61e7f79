"""What a sample can and cannot show: bounds, tests of change and resampling."""

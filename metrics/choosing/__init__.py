"""From a goal to thresholds."""

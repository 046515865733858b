"""Where a framework returns a wrong derivative and raises nothing."""

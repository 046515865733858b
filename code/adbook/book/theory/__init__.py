"""The mathematics of the two modes."""

"""What `python publishing` does: each command conducts several phases."""

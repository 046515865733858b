"""What marks the labs' answers."""

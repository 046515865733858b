"""The teacher's kit: slides, plans, a sample exam, and their archive."""

"""The quick start, whose templates are cells of its chapter."""

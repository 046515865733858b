"""What only the book needs, a folder a chapter. No rule imports it."""

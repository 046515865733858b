"""Whether to write a rule, and which."""

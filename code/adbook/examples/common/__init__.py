"""What the rules share: each mechanism once, in one module a framework."""

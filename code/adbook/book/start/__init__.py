"""The quick start: a decision tree, and templates that the reader copies."""

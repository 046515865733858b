"""Problem sheets and their keys, composed from the table of rules."""

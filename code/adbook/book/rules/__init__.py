"""A table of rules, whose printed formulas are the ones that are checked."""
